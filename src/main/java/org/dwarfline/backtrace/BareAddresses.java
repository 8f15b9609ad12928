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
        List<String> lead = words.subList(0, words.size() - addresses.size());
        if (LogPrefixes.isPrefix(lead)) {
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
