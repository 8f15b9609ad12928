package org.dwarfline.backtrace;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.backtrace.PendingFrame.Rule;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.RuntimeAddress;

/** {@code #1  0xADDRESS in SYMBOL () from PATH}. A frame that gdb has given a line is left alone. */
final class GdbFrames implements FrameReader {

    private static final Pattern FRAME =
            Pattern.compile("#" + INDEX + " ++0x" + HEX + " in (\\S.*?) \\(\\)(?: from (.+))?$");
    private static final Pattern AFTER_SIGNAL = Pattern.compile("<signal handler called>.*\\R?$");

    private int lastIndex;

    @Override
    public List<String> clues() {
        return List.of("#* 0x");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        Matcher frame = FRAME.matcher(line.bounded());
        if (frame.find()) {
            int index = Integer.parseInt(frame.group(1));
            boolean isExact = index == 0
                    || (index != lastIndex + 1
                            && AFTER_SIGNAL.matcher(line.previous().get()).find());
            lastIndex = index;
            Unplaced unplaced = new Unplaced(
                    new RuntimeAddress(Numbers.hex(frame.group(2)), isExact ? AddressKind.EXACT : AddressKind.RETURN),
                    frame.group(3).equals("??") ? "" : frame.group(3),
                    frame.group(4));
            frames.add(PendingFrame.of(BacktraceFormat.GDB, unplaced).inStack(Rule.RAW, index));
        }
    }
}
