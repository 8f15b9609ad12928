package org.dwarfline.internal.format.core;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteSource;

/** Reads little-endian numbers that lie close together, with few system calls. For one thread. */
final class FileWindow {
    private final ByteSource source;
    private final ByteBuffer bytes;
    private long start;

    FileWindow(ByteSource source, int size) {
        this.source = source;
        bytes = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN).limit(0);
    }

    /** The caller has checked that it is inside the file. */
    long longAt(long offset) throws IOException {
        return bytes.getLong(reach(offset, Long.BYTES));
    }

    int intAt(long offset) throws IOException {
        return bytes.getInt(reach(offset, Integer.BYTES));
    }

    private int reach(long offset, int size) throws IOException {
        if (!Unsigned.fits(offset - start, size, bytes.limit())) {
            // A frame's registers are read in no order, so a little of what comes before is worth having.
            start = Math.max(0, offset - bytes.capacity() / 16);
            source.read(start, bytes.clear().limit((int) Math.min(bytes.capacity(), source.size() - start)));
        }
        return (int) (offset - start);
    }
}
