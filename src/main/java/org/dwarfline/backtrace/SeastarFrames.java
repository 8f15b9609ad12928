package org.dwarfline.backtrace;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.backtrace.PendingFrame.Rule;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;

/**
 * {@code Backtrace: 0xADDRESS PATH+0xADDRESS}, on one line or on one each. All are link-time addresses less 1, and those
 * with no path are the program's. Alone on a line, the latter are bare addresses.
 */
final class SeastarFrames implements FrameReader {

    private static final Pattern WORD = Pattern.compile("(?:(/[^\\s()\\[\\]]+)\\+)?0x" + HEX);

    private final NamedModules modules;

    SeastarFrames(NamedModules modules) {
        this.modules = modules;
    }

    @Override
    public List<String> clues() {
        return List.of("acktrace: 0x", "+0x");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        String[] words = StringUtils.split(line.text());
        int first = words.length;
        while (first > 0 && WORD.matcher(words[first - 1]).matches()) {
            first--;
        }
        boolean hasHeading = first > 0 && words[first - 1].endsWith("acktrace:");
        boolean hasPath = Arrays.stream(words, first, words.length).anyMatch(word -> word.startsWith("/"));
        for (int i = first; i < words.length && (hasHeading || hasPath); i++) {
            Matcher word = WORD.matcher(words[i]);
            if (word.matches()) {
                NativeModule module =
                        word.group(1) == null ? modules.mainProgram() : modules.named(word.group(1), null);
                ModuleAddress address =
                        ModuleAddress.of(module, Address.of(Numbers.hex(word.group(2))), AddressKind.EXACT);
                PendingFrame pending = new PendingFrame(BacktraceFormat.SEASTAR, module.name(), false, () -> address);
                frames.add(hasHeading ? pending.inStack(Rule.MOVED_BACK, i - first) : pending);
            }
        }
    }
}
