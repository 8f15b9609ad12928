package org.dwarfline.backtrace;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.Binary;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.model.SymbolMatch;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** {@code PATH(SYMBOL+0xOFFSET) [0xADDRESS]}, in which all but the address may be left out. */
final class GlibcFrames implements FrameReader {
    private static final Pattern ADDRESS = Pattern.compile("\\[0x" + HEX + "]");
    private static final Pattern PLACE = Pattern.compile("\\((?:([^\\s()]*?)([+-])(?:0x)?" + HEX + ")?\\) ?");
    private static final long PAGE_MASK = 0xfff;

    private final NamedModules modules;
    private final CallChain chain = new CallChain();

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
                boolean endsLine = text.substring(address.end()).isBlank();
                PendingFrame pending =
                        read(line.number(), text.substring(start, at), Numbers.hex(address.group(1)), endsLine);
                if (pending != null) {
                    frames.add(pending);
                }
                start = address.end();
            }
        }
    }

    private @Nullable PendingFrame read(long lineNumber, String before, long address, boolean endsLine) {
        int open = before.lastIndexOf('(');
        Matcher place = PLACE.matcher(before).region(Math.max(0, open), before.length());
        if (open < 1 || !place.matches() || before.charAt(open - 1) == ' ') {
            return endsLine ? withoutPlace(lineNumber, before, address) : null;
        }
        String path = PathAfterPrefix.find(modules, before.substring(0, open));
        String symbol = Objects.requireNonNullElse(place.group(1), "");
        // With no offset the load bias is 0.
        long offset = place.group(3) == null
                ? address
                : Numbers.hex(place.group(3)) * (place.group(2).equals("-") ? -1 : 1);
        NativeModule.Locator locator =
                symbol.isEmpty() ? binary -> Address.of(offset) : binary -> fromSymbol(binary, symbol, offset, address);
        NativeModule module = modules.program(path);
        return new PendingFrame(
                BacktraceFormat.GLIBC, path, !symbol.isEmpty(), chain.next(lineNumber, module, locator, symbol));
    }

    /** {@code PATH[0xADDRESS]} from a program at a fixed address, or {@code [0xADDRESS]} from a static one. */
    private @Nullable PendingFrame withoutPlace(long lineNumber, String before, long address) {
        String path = PathAfterPrefix.find(modules, before.stripTrailing());
        boolean hasPath = path.contains("/") || (!before.endsWith(" ") && !path.isEmpty());
        NativeModule module = hasPath ? modules.program(path) : modules.mainProgram();

        NativeModule.Locator locator = binary -> {
            if (binary.isPositionIndependent()) {
                throw new MissException(
                        Miss.Reason.NOT_MAPPED, "it can be loaded anywhere, and the text does not say where it was");
            }
            return Address.of(address);
        };
        Supplier<ModuleAddress> lookUp = chain.next(lineNumber, module, locator, "");
        PendingFrame pending = new PendingFrame(BacktraceFormat.GLIBC, hasPath ? path : module.name(), false, lookUp);
        return (path.contains("/") && !before.endsWith(" ")) || before.isBlank() ? pending : pending.asGuess();
    }

    /** Code moves by whole pages, which tells versions of a symbol apart, and exposes most other builds. */
    private static Address fromSymbol(Binary binary, String symbol, long offset, long runtime) throws MissException {
        List<Address> fitting = new ArrayList<>();
        List<SymbolMatch> symbols = binary.symbolsNamed(symbol);
        for (SymbolMatch match : symbols) {
            Address address = match.start().plus(offset);
            if (((address.value() ^ runtime) & PAGE_MASK) == 0) {
                fitting.add(address);
            }
        }
        return SymbolChecks.only(fitting, symbols, symbol, binary);
    }
}
