package org.dwarfline.backtrace;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.model.Address;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.NativeModule;

/** Link-time addresses in the first file that was given, alone on a line or at the end of one after a log's prefix. */
final class BareAddresses implements FrameReader {
    private static final Pattern WORDS = Pattern.compile("[\\s,\\uFEFF]+");
    private static final Pattern ADDRESS = Pattern.compile("(0[xX])?" + HEX);
    /** How a prefix or a frame's number ends. After any other word, a number is taken for part of a sentence. */
    private static final Pattern LEAD = Pattern.compile("|.*[\\d:\\]|Z]|at|pc|PC|-|[A-Z]+");

    private final Matcher alone = ADDRESS.matcher("");
    private final ModuleFinder modules;
    private final AddressKind kind;

    BareAddresses(ModuleFinder modules, AddressKind kind) {
        this.modules = modules;
        this.kind = kind;
    }

    @Override
    public void read(LogLine line, List<PendingFrame> sites) {
        // A list of addresses may have millions of lines, all like this.
        if (alone.reset(line.text()).matches()) {
            sites.add(site(FrameReader.hex(alone.group(2)), alone.start(1) < 0));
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
            addresses.push(FrameReader.hex(address.group(2)));
        }
        String lead = addresses.size() == words.size() ? "" : words.get(words.size() - addresses.size() - 1);
        if (LEAD.matcher(lead).matches()) {
            for (long address : addresses) {
                sites.add(site(address, !lead.isEmpty() || !isMarked));
            }
        }
    }

    private PendingFrame site(long address, boolean isGuess) {
        NativeModule module = modules.mainProgram();
        PendingFrame site = new PendingFrame(
                BacktraceFormat.BARE,
                module.name(),
                address,
                false,
                () -> module.resolve(binary -> Address.of(address), kind));
        return isGuess ? site.asGuess() : site;
    }
}
