package org.dwarfline.backtrace;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.backtrace.PendingFrame.Rule;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.AddressRange;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.RuntimeAddress;

/** Indented run-time addresses, of which the first is the instruction itself. A map's key puts {@code @[} above them. */
final class BpftraceFrames implements FrameReader {

    private static final Pattern FRAME = Pattern.compile("(?: {4,}+|\\t)0x" + HEX + "(?: \\(\\[unknown]\\))?");
    private static final Pattern KEY = Pattern.compile("(?m)^@\\w*\\[.*\\R\\z");

    private static final Pattern NAMED = Pattern.compile("\\w\\+\\d+\\R\\z");
    /** A list that started with a link-time address goes on as bare addresses. */
    private static final Pattern ADDRESS = Pattern.compile("0x\\p{XDigit}+\\R\\z");

    /** Linux maps position-independent code between these on 64-bit machines, and no file is linked there. */
    private static final AddressRange MAPPED = new AddressRange(1L << 46, 1L << 48);

    private long lastLine = -1;
    private int index;

    @Override
    public List<String> clues() {
        return List.of();
    }

    @Override
    public boolean wants(byte[] bytes, int start, int end) {
        if (end == start || bytes[start] > ' ') {
            return false;
        }
        int at = start;
        while (at < end && bytes[at] <= ' ') {
            at++;
        }
        return at + 2 < end && bytes[at] == '0' && bytes[at + 1] == 'x';
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        Matcher frame = FRAME.matcher(line.bounded());
        if (!frame.matches()) {
            return;
        }
        long address = Numbers.hex(frame.group(1));
        boolean isCaller = line.number() == lastLine + 1;
        String before = isCaller ? "" : StringUtils.right(line.previous().get(), 256);
        // A frame of another module may have been given its name.
        boolean isTop = !isCaller && !NAMED.matcher(before).find();
        if (isCaller
                || KEY.matcher(before).find()
                || (MAPPED.contains(address) && !ADDRESS.matcher(before).find())) {
            lastLine = line.number();
            index = isTop ? 0 : index + 1;
            RuntimeAddress runtime = new RuntimeAddress(address, isTop ? AddressKind.EXACT : AddressKind.RETURN);
            frames.add(PendingFrame.of(BacktraceFormat.BPFTRACE, new Unplaced(runtime, "", null))
                    .inStack(Rule.RAW, index));
        }
    }
}
