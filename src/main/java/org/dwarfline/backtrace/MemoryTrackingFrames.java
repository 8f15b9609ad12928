package org.dwarfline.backtrace;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.backtrace.PendingFrame.Rule;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.RuntimeAddress;

/** HotSpot's {@code [0xADDRESS]SYMBOL+0xOFFSET in NAME}, which leaves out the name of libjvm. */
final class MemoryTrackingFrames implements FrameReader {

    private static final Pattern FRAME = Pattern.compile("\\[0x(\\p{XDigit}{16})]" + "(?: ?(?!in )([^\\s\\[].*?)\\+0x"
            + HEX + "(?: in (\\S+))?| in ([^\\s+]+)(?:\\+0x\\p{XDigit}+)?)(?:  \\(.*\\))?$");

    @Override
    public List<String> clues() {
        return List.of("[0x");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        Matcher frame = FRAME.matcher(line.bounded());
        if (frame.find()) {
            // For its own memory it makes up a stack of pointers to functions.
            AddressKind kind = "0".equals(frame.group(3)) ? AddressKind.EXACT : AddressKind.RETURN;
            RuntimeAddress address = new RuntimeAddress(Numbers.hex(frame.group(1)), kind);
            Unplaced unplaced = frame.group(2) == null
                    ? new Unplaced(address, "", frame.group(5))
                    : new Unplaced(
                            address,
                            frame.group(2),
                            Numbers.hex(frame.group(3)),
                            Objects.toString(frame.group(4), "libjvm.so"));
            frames.add(PendingFrame.of(BacktraceFormat.NMT, unplaced).inStack(Rule.RAW, PendingFrame.UNNUMBERED));
        }
    }
}
