package org.dwarfline.backtrace;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.Binary;
import org.dwarfline.backtrace.PendingFrame.Rule;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.model.MissException;
import org.dwarfline.model.SymbolMatch;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.RuntimeAddress;
import org.jspecify.annotations.Nullable;

/** {@code PATH(SYMBOL+0xOFFSET) [0xADDRESS]}, in which all but the address may be left out. */
final class GlibcFrames implements FrameReader {
    private static final Pattern ADDRESS = Pattern.compile("\\[0x" + HEX + "]");
    private static final Pattern PLACE = Pattern.compile("\\((?:(.*)([+-])(?:0x)?" + HEX + ")?\\) ?");
    /** MariaDB prints this for the frames that it has resolved itself. */
    private static final Pattern RESOLVED = Pattern.compile(":\\d++\\(.*\\)$");

    /**
     * What dladdr tells of an address.
     *
     * @param offset from the symbol, or the link-time address if that is empty
     */
    record Place(String symbol, long offset, long address) {
        /** With no offset the load bias is 0. */
        static Place of(@Nullable String symbol, @Nullable String sign, @Nullable String digits, long address) {
            long offset = digits == null ? address : Numbers.hex(digits) * ("-".equals(sign) ? -1 : 1);
            // Ceph puts "()" after every name that it cannot demangle, the empty one too.
            return new Place(symbol == null || symbol.equals("()") ? "" : symbol, offset, address);
        }

        PendingFrame in(NamedModules modules, String path, BacktraceFormat format) {
            ModuleAddress located = new ModuleAddress(modules.program(path), this::locate, AddressKind.RETURN);
            PendingFrame frame = new PendingFrame(format, path, !symbol.isEmpty(), () -> located);
            frame.isTrampoline = SignalTrampolines.isNamed(symbol);
            return frame.inStack(Rule.RAW, PendingFrame.UNNUMBERED);
        }

        /** Code moves by whole pages, which tells versions of a symbol apart, and exposes most other builds. */
        private Address locate(Binary binary) throws MissException {
            if (symbol.isEmpty()) {
                if (offset == address
                        && binary.isPositionIndependent()
                        && binary.loadedRange().start() == 0) {
                    throw SymbolChecks.otherBuild(
                            binary, "it can be loaded anywhere, and the frame's had a fixed address");
                }
                return Address.of(offset);
            }
            List<Address> fitting = new ArrayList<>();
            List<SymbolMatch> symbols = SymbolChecks.named(binary, symbol);
            for (SymbolMatch match : symbols) {
                Address linked = match.start().plus(offset);
                if (((linked.value() ^ address) & LoadAddresses.PAGE_MASK) == 0) {
                    fitting.add(linked);
                }
            }
            return SymbolChecks.only(fitting, symbols, symbol, binary);
        }
    }

    private final NamedModules modules;

    GlibcFrames(NamedModules modules) {
        this.modules = modules;
    }

    @Override
    public List<String> clues() {
        return List.of("[0x");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        String text = line.text();
        Matcher address = ADDRESS.matcher(text);
        int start = 0;
        for (int at = text.indexOf("[0x"); at >= 0; at = text.indexOf("[0x", at + 1)) {
            if (address.region(at, text.length()).lookingAt()) {
                PendingFrame pending =
                        read(text.substring(start, at), Numbers.hex(address.group(1)), address.end() == text.length());
                if (pending != null) {
                    frames.add(pending);
                }
                start = address.end();
            }
        }
    }

    private @Nullable PendingFrame read(String before, long address, boolean endsLine) {
        int open = SanitizerFrames.openingParenthesis(before, before.lastIndexOf(')'));
        Matcher parts = PLACE.matcher(before).region(Math.max(0, open), before.length());
        if (open < 0 || !parts.matches()) {
            return endsLine && !RESOLVED.matcher(BoundedText.of(before)).find() ? withoutPlace(before, address) : null;
        }
        Place place = Place.of(parts.group(1), parts.group(2), parts.group(3), address);
        String lead = before.substring(0, open);
        boolean endsInWord = !lead.isEmpty() && !lead.endsWith(" ");
        String path = endsInWord ? PathAfterPrefix.find(modules, lead) : "";
        String titled = modules.knows(path) ? null : ProcessTitles.programIn(modules, lead);
        if (titled != null || endsInWord) {
            return place.in(modules, titled != null ? titled : path, BacktraceFormat.GLIBC);
        }
        // Ceph leaves the module out.
        long distance = place.symbol.isEmpty() ? Unplaced.UNKNOWN : place.offset;
        Unplaced unplaced = new Unplaced(RuntimeAddress.returningTo(address), place.symbol, distance, null);
        return parts.group(3) == null ? null : inStack(unplaced);
    }

    /** {@code PATH[0xADDRESS]} from a program at a fixed address, or {@code [0xADDRESS]} from a static one. */
    private PendingFrame withoutPlace(String before, long address) {
        String path = PathAfterPrefix.find(modules, before.stripTrailing());
        boolean hasPath = path.contains("/") || (!before.endsWith(" ") && !path.isEmpty());
        String titled = hasPath && !modules.knows(path) ? ProcessTitles.programIn(modules, before) : null;
        PendingFrame pending = inStack(
                new Unplaced(RuntimeAddress.returningTo(address), "", titled != null ? titled : hasPath ? path : null));
        return (path.contains("/") && !before.endsWith(" ")) || before.isBlank() ? pending : pending.asGuess();
    }

    private static PendingFrame inStack(Unplaced unplaced) {
        return PendingFrame.of(BacktraceFormat.GLIBC, unplaced).inStack(Rule.RAW, PendingFrame.UNNUMBERED);
    }
}
