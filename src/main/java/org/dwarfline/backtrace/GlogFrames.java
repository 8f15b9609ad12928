package org.dwarfline.backtrace;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.backtrace.PendingFrame.Rule;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.RuntimeAddress;

/**
 * {@code @ 0xADDRESS (PATH+0xOFFSET)}, or with a symbol or "(unknown)" there. The offset is the link-time address less 1,
 * even for the fault, which comes first after "PC:" and again in the stack. Abseil adds each frame's size.
 */
final class GlogFrames implements FrameReader {

    private static final Pattern FRAME = Pattern.compile("(PC: |(?<!\\S))@ ++0x" + HEX
            + "(?: ++(?:\\d++|\\(unknown\\))(?=  ))? ++(?:\\((.+)\\+0x" + HEX + "\\)|(\\S.*))$");

    private long fault;

    private final NamedModules modules;

    GlogFrames(NamedModules modules) {
        this.modules = modules;
    }

    @Override
    public List<String> clues() {
        return List.of("@ 0x");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        Matcher frame = FRAME.matcher(line.bounded());
        // glog pads the address to a column of 18, which tells a frame from a sentence with "@ 0x" in it.
        if (!frame.find() || frame.end(2) - frame.end(1) != "@ ".length() + 18) {
            return;
        }
        long address = Numbers.hex(frame.group(2));
        fault = frame.group(1).isEmpty() ? fault : address;
        AddressKind kind = address == fault ? AddressKind.EXACT : AddressKind.RETURN;
        PendingFrame pending;
        if (frame.group(3) instanceof String path) {
            ModuleAddress located =
                    ModuleAddress.of(modules.named(path, null), Address.of(Numbers.hex(frame.group(4)) + 1), kind);
            pending = new PendingFrame(BacktraceFormat.GLOG, path, false, () -> located);
        } else {
            String symbol = frame.group(5).equals("(unknown)") ? "" : frame.group(5);
            pending = PendingFrame.of(
                    BacktraceFormat.GLOG, new Unplaced(new RuntimeAddress(address, kind), symbol, null));
        }
        frames.add(pending.inStack(Rule.RAW, PendingFrame.UNNUMBERED));
    }
}
