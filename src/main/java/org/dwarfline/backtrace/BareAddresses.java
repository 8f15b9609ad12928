package org.dwarfline.backtrace;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeAddress;

/**
 * Addresses alone on a line, or at the end of one after a log's prefix. They are link-time ones in the first file that
 * was given, unless the user has said where the modules lay.
 */
final class BareAddresses implements FrameReader {
    private static final Pattern WORDS = Pattern.compile("[\\s,\\uFEFF]+");
    private static final Pattern ADDRESS = Pattern.compile("(0[xX])?" + HEX);
    /**
     * How a log's prefix or a frame's number ends. After any other word, such as "flags:" or "r8", a number is taken for
     * a value.
     */
    private static final Pattern LEAD = Pattern.compile(
            "|.*(?:[\\]|]:?|\\.\\w+:\\d+:?)|[^a-zA-Z]*(?:T[^a-zA-Z]+)?[\\dZ]:?|-|:"
                    + "|(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|[VDIWEF]|(?i:at|pc|ip|lr|frame|caller|stack|stderr|stdout)):?");

    /** syslog's date, host and tag, whose tag may be any word. */
    private static final Pattern SYSLOG = Pattern.compile("\\w{3} [ \\d]\\d [\\d:.]{8,} \\S+ \\S+:\\s+0[xX]");

    private final Matcher alone = ADDRESS.matcher("");
    private final NamedModules modules;
    private final boolean canResolve;

    BareAddresses(NamedModules modules) {
        this.modules = modules;
        canResolve = modules.hasGivenFiles() || modules.settings.placesAddresses();
    }

    @Override
    public List<String> clues() {
        return List.of();
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        // A list of addresses may have millions of lines, all like this.
        if (alone.reset(line.text()).matches()) {
            frames.add(pending(Numbers.hex(alone.group(2)), alone.start(1) < 0));
            return;
        }
        List<String> words =
                WORDS.splitAsStream(line.text()).filter(word -> !word.isEmpty()).toList();
        Deque<Long> addresses = new ArrayDeque<>();
        boolean isMarked = true;
        for (int i = words.size() - 1; i >= 0; i--) {
            Matcher address = ADDRESS.matcher(words.get(i));
            if (!address.matches() || (address.group(1) == null && words.size() > 1)) {
                break;
            }
            isMarked = address.group(1) != null;
            addresses.push(Numbers.hex(address.group(2)));
        }
        String lead = addresses.size() == words.size() ? "" : words.get(words.size() - addresses.size() - 1);
        if (LEAD.matcher(lead).matches() || SYSLOG.matcher(line.text()).lookingAt()) {
            for (long address : addresses) {
                frames.add(pending(address, !lead.isEmpty() || !isMarked));
            }
        }
    }

    private PendingFrame pending(long address, boolean isGuess) {
        AddressKind kind = modules.settings.bareKind();
        PendingFrame pending;
        if (modules.settings.placesAddresses()) {
            pending = PendingFrame.of(BacktraceFormat.BARE, new Unplaced(new RuntimeAddress(address, kind), "", null));
        } else {
            NativeModule module = modules.mainProgram();
            ModuleAddress located = ModuleAddress.of(module, Address.of(address), kind);
            pending = new PendingFrame(BacktraceFormat.BARE, module.name(), false, () -> located);
        }
        return isGuess ? pending.asGuess() : pending;
    }

    /** One that ends in a number: in a word that starts with "0x", or in one that is the whole line. */
    @Override
    public boolean wants(byte[] bytes, int start, int end) {
        // With nothing to look it up in, an address is only worth counting as a frame where it is the whole line.
        return (canResolve || (end - start > 2 && bytes[start + 1] == 'x')) && endsInNumber(bytes, start, end);
    }

    private static boolean endsInNumber(byte[] bytes, int start, int end) {
        int last = end;
        while (last > start && (bytes[last - 1] <= ' ' || bytes[last - 1] == ',')) {
            last--;
        }
        int first = last;
        while (first > start && HexFormat.isHexDigit(bytes[first - 1])) {
            first--;
        }
        if (first == last || first == start || (bytes[first - 1] | ' ') == 'x') {
            return first < last;
        }
        while (first > start && bytes[first - 1] <= ' ') {
            first--;
        }
        return first == start;
    }
}
