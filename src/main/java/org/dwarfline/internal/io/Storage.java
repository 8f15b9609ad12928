package org.dwarfline.internal.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.dwarfline.internal.collect.Unsigned;

/**
 * Private memory of any size, on the heap or off it. Any number of threads may read it until it is closed. Callers
 * check that their offsets are inside. It is made of buffers, since a {@code MemorySegment} takes 20 ms to first use.
 */
public final class Storage implements AutoCloseable {

    private static final int CHUNK_BITS = 30;
    private static final int CHUNK_SIZE = 1 << CHUNK_BITS;

    public static final Storage EMPTY = onHeap(0);

    private final ByteBuffer[] chunks;
    /** Where it starts in the chunks, if it is a slice. */
    private final long origin;

    private final long size;
    private final long address;
    private final Runnable release;

    private Storage(ByteBuffer[] chunks, long origin, long size, long address, Runnable release) {
        this.chunks = chunks;
        this.origin = origin;
        this.size = size;
        this.address = address;
        this.release = release;
    }

    public static Storage of(long size, long address, BiFunction<Long, Integer, ByteBuffer> chunkAt, Runnable release) {
        ByteBuffer[] chunks = new ByteBuffer[(int) ((size + CHUNK_SIZE - 1) >>> CHUNK_BITS)];
        for (int i = 0; i < chunks.length; i++) {
            long offset = (long) i << CHUNK_BITS;
            chunks[i] = chunkAt.apply(offset, (int) Math.min(CHUNK_SIZE, size - offset));
        }
        return new Storage(chunks, 0, size, address, release);
    }

    static Storage onHeap(long size) {
        return of(size, 0, (_, length) -> ByteBuffer.allocate(length), () -> {});
    }

    /** A part of it, valid until this is closed. Closing the part does nothing. */
    public Storage slice(long offset, long length) {
        return new Storage(chunks, origin + offset, length, address == 0 ? 0 : address + offset, () -> {});
    }

    public long size() {
        return size;
    }

    /** Where native code finds it; 0 on the heap. */
    public long address() {
        return address;
    }

    /** Whether native code would find this address inside it. */
    public boolean holds(long pointer) {
        return Unsigned.less(pointer - address, size);
    }

    private ByteBuffer chunkOf(long offset) {
        return chunks[(int) ((origin + offset) >>> CHUNK_BITS)];
    }

    private int indexOf(long offset) {
        return (int) (origin + offset) & (CHUNK_SIZE - 1);
    }

    /** Independent buffers that together cover the given bytes. */
    public List<ByteBuffer> views(long offset, long length) {
        List<ByteBuffer> views = new ArrayList<>(1);
        for (long at = offset; at < offset + length; ) {
            int count = (int) Math.min(CHUNK_SIZE - indexOf(at), offset + length - at);
            views.add(chunkOf(at).slice(indexOf(at), count));
            at += count;
        }
        return views;
    }

    /** Fills all of it with the bytes from a position on. */
    public void fillFrom(ByteSource source, long position) throws IOException {
        long at = position;
        for (ByteBuffer view : views(0, size)) {
            source.read(at, view);
            at += view.capacity();
        }
    }

    public byte get(long offset) {
        return chunkOf(offset).get(indexOf(offset));
    }

    public void put(long offset, byte value) {
        chunkOf(offset).put(indexOf(offset), value);
    }

    public void put(long offset, byte[] bytes) {
        put(offset, ByteBuffer.wrap(bytes));
    }

    /** Returns how many bytes the buffer had left. The buffer is not moved. */
    public int put(long offset, ByteBuffer bytes) {
        int done = 0;
        for (ByteBuffer view : views(offset, bytes.remaining())) {
            view.put(0, bytes, bytes.position() + done, view.capacity());
            done += view.capacity();
        }
        return done;
    }

    public void put(long offset, Storage other) {
        long at = offset;
        for (ByteBuffer view : other.views(0, other.size)) {
            at += put(at, view);
        }
    }

    public byte[] copy(long offset, int length) {
        byte[] bytes = new byte[length];
        for (int done = 0; done < length; ) {
            int count = Math.min(CHUNK_SIZE - indexOf(offset + done), length - done);
            chunkOf(offset + done).get(indexOf(offset + done), bytes, done, count);
            done += count;
        }
        return bytes;
    }

    /** The length of the zero-terminated string at any offset, or -1 if none ends within the limit. */
    public int stringLength(long offset, int limit) {
        if (!Unsigned.less(offset, size)) {
            return -1;
        }
        ByteBuffer chunk = chunkOf(offset);
        int first = indexOf(offset);
        long lastWord = Math.min(Math.min(limit, size - offset), CHUNK_SIZE - first) - Long.BYTES;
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
