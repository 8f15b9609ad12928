package org.dwarfline.internal.format.perf;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.dwarfline.internal.io.FormatException;

/** Cuts a stream into records. */
final class RecordStream {
    static final int HEADER_SIZE = 8;

    /** A record's size is 16 bits. */
    private static final int BUFFER_SIZE = 1 << 18;

    private final InputStream in;
    private final ByteBuffer buffer;
    private long unread;
    private int next;
    private int filled;

    int type;
    int flags;

    /** Reads at most so many bytes. */
    RecordStream(InputStream in, long size, ByteOrder order) {
        this.in = in;
        unread = size;
        buffer = ByteBuffer.allocate(BUFFER_SIZE).order(order);
    }

    /** Returns false if no whole record is left. It may be called again if the stream then gets more. */
    boolean next() throws IOException {
        if (!fill(HEADER_SIZE)) {
            return false;
        }
        int size = buffer.clear().getChar(next + 6);
        if (size < HEADER_SIZE) {
            throw new FormatException("a record is smaller than its header");
        }
        if (!fill(size)) {
            return false;
        }
        type = buffer.getInt(next);
        flags = buffer.getChar(next + 4);
        buffer.limit(next + size).position(next + HEADER_SIZE);
        next += size;
        return true;
    }

    /** What follows the record's header is between the position and the limit. */
    ByteBuffer body() {
        return buffer;
    }

    /** Moves past bytes that follow a record, and that its size leaves out. */
    void skip(long count) throws IOException {
        for (long left = count; left != 0; ) {
            if (left < 0 || !fill(1)) {
                throw new FormatException("a record's data is not all there");
            }
            int step = (int) Math.min(left, filled - next);
            next += step;
            left -= step;
        }
    }

    boolean hasPartOfRecord() {
        return next < filled;
    }

    private boolean fill(int wanted) throws IOException {
        while (filled - next < wanted) {
            filled -= next;
            System.arraycopy(buffer.array(), next, buffer.array(), 0, filled);
            next = 0;
            int count =
                    unread == 0 ? -1 : in.read(buffer.array(), filled, (int) Math.min(unread, BUFFER_SIZE - filled));
            if (count < 0) {
                return false;
            }
            filled += count;
            unread -= count;
        }
        return true;
    }
}
