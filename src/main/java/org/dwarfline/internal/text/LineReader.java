package org.dwarfline.internal.text;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits input into lines. Unlike the JDK's readers, it can tell whether a whole line is ready, and keeps bytes. */
public final class LineReader {
    /** A longer line is read as an empty one. */
    private static final int MAX_LINE_LENGTH = 1 << 16;

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

    private final InputStream in;
    private final byte[] buffer = new byte[MAX_LINE_LENGTH];
    private int start;
    private int filled;
    private boolean overlong;
    private boolean ended;

    public LineReader(InputStream in) {
        this.in = in;
    }

    /** The next line, valid until the next call. Null at the end, or if it has not arrived and may not be waited for. */
    public @Nullable Line next(boolean mayWait) throws IOException {
        while (true) {
            int end = lineEnd();
            if (end < filled || (ended && (start < filled || overlong))) {
                return take(end);
            }
            if (ended || (!mayWait && in.available() == 0)) {
                return null;
            }
            refill();
        }
    }

    private int lineEnd() {
        byte[] bytes = buffer;
        int limit = filled;
        int end = start;
        while (end < limit && bytes[end] != '\n') {
            end++;
        }
        return end;
    }

    private Line take(int end) {
        int first = overlong ? end : start;
        int mark = BYTE_ORDER_MARK.length;
        if (end - first >= mark
                && buffer[first] == BYTE_ORDER_MARK[0]
                && Arrays.equals(buffer, first, first + mark, BYTE_ORDER_MARK, 0, mark)) {
            first += mark;
        }
        overlong = false;
        start = Math.min(filled, end + 1);
        return new Line(buffer, first, end);
    }

    private void refill() throws IOException {
        overlong |= filled - start == buffer.length;
        filled = overlong ? 0 : filled - start;
        System.arraycopy(buffer, start, buffer, 0, filled);
        start = 0;
        int count = in.read(buffer, filled, buffer.length - filled);
        ended = count < 0;
        filled += Math.max(0, count);
    }
}
