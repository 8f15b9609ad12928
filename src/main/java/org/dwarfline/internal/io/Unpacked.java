package org.dwarfline.internal.io;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.function.FailableRunnable;

/** What a compressed stream holds, on the heap. It is only lent, so whoever reads it copies what is to be kept. */
final class Unpacked implements ByteSource {
    private static final int CHUNK_BITS = 18;
    private static final int CHUNK_SIZE = 1 << CHUNK_BITS;
    /** The most that deflate can do, and far more than xz or zstd do to a real binary. */
    private static final int MAX_RATIO = 1032;

    private static final long ALWAYS_PLAUSIBLE = 16 << 20;

    private final List<byte[]> chunks = new ArrayList<>();
    private final FailableRunnable<IOException> requireUnchanged;
    private long size;

    /** Reads the stream to its end. {@code requireUnchanged} checks the file that it comes from. */
    Unpacked(InputStream in, long packedSize, FailableRunnable<IOException> requireUnchanged) throws IOException {
        this.requireUnchanged = requireUnchanged;
        long limit = Math.max(ALWAYS_PLAUSIBLE, MAX_RATIO * packedSize);
        try {
            for (int count = CHUNK_SIZE; count == CHUNK_SIZE; size += count) {
                byte[] chunk = new byte[CHUNK_SIZE];
                count = in.readNBytes(chunk, 0, CHUNK_SIZE);
                chunks.add(chunk);
                if (size + count > limit) {
                    throw new FormatException("it unpacks past the limit of " + MAX_RATIO + " times its size");
                }
                // Filling the heap bit by bit would fail the host's other threads too.
                if (size > Runtime.getRuntime().maxMemory() / 2) {
                    throw noRoom();
                }
            }
        } catch (OutOfMemoryError _) {
            chunks.clear();
            throw noRoom();
        }
    }

    private static IOException noRoom() {
        return new IOException("it unpacks to more than half of the Java heap; unpack it first, or raise -Xmx");
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public void read(long position, ByteBuffer target) {
        for (long at = position; target.hasRemaining(); ) {
            int offset = (int) at & (CHUNK_SIZE - 1);
            int count = Math.min(target.remaining(), CHUNK_SIZE - offset);
            target.put(chunks.get((int) (at >>> CHUNK_BITS)), offset, count);
            at += count;
        }
    }

    @Override
    public void requireUnchanged() throws IOException {
        requireUnchanged.run();
    }
}
