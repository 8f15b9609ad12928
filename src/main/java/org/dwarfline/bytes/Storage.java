package org.dwarfline.bytes;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.support.Unsigned;

/** Private memory of any size, on the heap or off it. Any number of threads may read it until it is closed. */
public final class Storage implements AutoCloseable {
    /** Makes the buffer for one chunk. */
    public interface Chunks {
        ByteBuffer make(long offset, int size);
    }

    private static final int CHUNK_BITS = 30;
    private static final int CHUNK_SIZE = 1 << CHUNK_BITS;

    public static final Storage EMPTY = onHeap(0);

    private final ByteBuffer[] chunks;
    private final long size;
    private final long address;
    private final Runnable release;

    public Storage(long size, long address, Chunks maker, Runnable release) {
        this.size = size;
        this.address = address;
        this.release = release;
        chunks = new ByteBuffer[(int) ((size + CHUNK_SIZE - 1) >>> CHUNK_BITS)];
        for (int i = 0; i < chunks.length; i++) {
            long offset = (long) i << CHUNK_BITS;
            chunks[i] = maker.make(offset, (int) Math.min(CHUNK_SIZE, size - offset));
        }
    }

    static Storage onHeap(long size) {
        return new Storage(size, 0, (offset, length) -> ByteBuffer.allocate(length), () -> {});
    }

    public long size() {
        return size;
    }

    /** Where native code finds it; 0 on the heap. */
    public long address() {
        return address;
    }

    /** Independent buffers that together cover the given bytes. */
    public List<ByteBuffer> views(long offset, long length) {
        List<ByteBuffer> views = new ArrayList<>(1);
        long end = offset + length;
        for (long at = offset; at < end; ) {
            ByteBuffer chunk = chunks[(int) (at >>> CHUNK_BITS)];
            int first = (int) at & (CHUNK_SIZE - 1);
            int count = (int) Math.min(chunk.capacity() - first, end - at);
            views.add(chunk.slice(first, count));
            at += count;
        }
        return views;
    }

    public byte get(long offset) {
        return chunks[(int) (offset >>> CHUNK_BITS)].get((int) offset & (CHUNK_SIZE - 1));
    }

    public void put(long offset, byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            long at = offset + i;
            chunks[(int) (at >>> CHUNK_BITS)].put((int) at & (CHUNK_SIZE - 1), bytes[i]);
        }
    }

    /** A copy of bytes that the caller knows to be inside. */
    public byte[] copy(long offset, int length) {
        byte[] bytes = new byte[length];
        for (int done = 0; done < length; ) {
            long at = offset + done;
            int first = (int) at & (CHUNK_SIZE - 1);
            int count = Math.min(CHUNK_SIZE - first, length - done);
            chunks[(int) (at >>> CHUNK_BITS)].get(first, bytes, done, count);
            done += count;
        }
        return bytes;
    }

    /** The length of the zero-terminated string at an offset, or -1 if none ends within the limit. */
    public int stringLength(long offset, int limit) {
        if (!Unsigned.less(offset, size)) {
            return -1;
        }
        ByteBuffer chunk = chunks[(int) (offset >>> CHUNK_BITS)];
        int first = (int) offset & (CHUNK_SIZE - 1);
        int lastWord = Math.min(limit, chunk.capacity() - first - Long.BYTES);
        int length = 0;
        while (length <= lastWord && !hasZeroByte(chunk.getLong(first + length))) {
            length += Long.BYTES;
        }
        for (; length <= limit && offset + length < size; length++) {
            if (get(offset + length) == 0) {
                return length;
            }
        }
        return -1;
    }

    private static boolean hasZeroByte(long word) {
        return ((word - 0x0101010101010101L) & ~word & 0x8080808080808080L) != 0;
    }

    /** Frees it. The owner calls this once, after the last read. */
    @Override
    public void close() {
        release.run();
    }
}
