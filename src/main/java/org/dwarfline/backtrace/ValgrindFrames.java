package org.dwarfline.backtrace;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.backtrace.PendingFrame.Rule;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.process.RuntimeAddress;

/** {@code ==9== by 0xADDRESS: SYMBOL (in PATH)}, already moved into the call. The top frame has "at". */
final class ValgrindFrames implements FrameReader {

    private static final Pattern FRAME = Pattern.compile("== ++(at|by) 0x" + HEX + ": (?:(\\S.*?) \\(in (.+)\\)$)?");

    private int index;

    @Override
    public List<String> clues() {
        return List.of("= at 0x", "= by 0x");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        Matcher frame = FRAME.matcher(line.bounded());
        if (!frame.find()) {
            return;
        }
        boolean isTop = frame.group(1).equals("at");
        index = isTop ? 0 : index + 1;
        if (frame.group(3) instanceof String symbol) {
            Unplaced unplaced = new Unplaced(
                    RuntimeAddress.exact(Numbers.hex(frame.group(2))),
                    symbol.equals("???") ? "" : symbol,
                    frame.group(4));
            frames.add(PendingFrame.of(BacktraceFormat.VALGRIND, unplaced)
                    .inStack(isTop ? Rule.RAW : Rule.MOVED_BACK, index));
        }
    }
}
