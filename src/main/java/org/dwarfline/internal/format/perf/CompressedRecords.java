package org.dwarfline.internal.format.perf;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.dwarfline.internal.io.FormatException;

/**
 * Inflates what {@code perf record -z} wrote. All its pieces are one zstd stream, and a record may lie across two. So this
 * stream ends with each piece, and goes on after the next is fed.
 */
final class CompressedRecords extends InputStream {
    private final ZstdDecompressCtx context = new ZstdDecompressCtx();
    private final ByteBuffer piece = ByteBuffer.allocateDirect(1 << 16);
    private final ByteBuffer inflated = ByteBuffer.allocateDirect(1 << 17).limit(0);

    void feed(ByteBuffer compressed) {
        piece.clear().put(compressed).flip();
    }

    @Override
    public int read(byte[] target, int offset, int length) throws FormatException {
        if (!refill()) {
            return -1;
        }
        int count = Math.min(length, inflated.remaining());
        inflated.get(target, offset, count);
        return count;
    }

    @Override
    public int read() throws FormatException {
        return refill() ? inflated.get() & 0xff : -1;
    }

    private boolean refill() throws FormatException {
        try {
            for (boolean mayHaveMore = true; mayHaveMore && !inflated.hasRemaining(); ) {
                context.decompressDirectByteBufferStream(inflated.clear(), piece);
                inflated.flip();
                mayHaveMore = piece.hasRemaining();
            }
            return inflated.hasRemaining();
        } catch (ZstdException e) {
            throw new FormatException("zstd: " + e.getMessage());
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
