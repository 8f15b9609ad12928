package org.dwarfline.internal.io;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Inflates a zstd stream, where a pass can start at any frame. Its library is loaded only when a file has one. */
public final class ZstdInflation implements Inflation {
    private final ByteSource packed;
    private final ZstdDecompressCtx context;
    private final ByteBuffer in = ByteBuffer.allocateDirect(BUFFER_SIZE).limit(0);
    private final ByteBuffer out = ByteBuffer.allocateDirect(BUFFER_SIZE);
    private long nextInput;
    private boolean isBetweenFrames = true;

    private ZstdInflation(ByteSource packed, long frame) throws FormatException {
        this.packed = packed;
        nextInput = frame;
        try {
            context = new ZstdDecompressCtx();
        } catch (LinkageError e) {
            throw new FormatException("zstd: " + LoadFailure.explain(e));
        }
    }

    public static RestartPoint startOf(ByteSource packed) {
        return () -> new ZstdInflation(packed, 0);
    }

    @Override
    public ByteBuffer next() throws IOException {
        ByteBuffer bytes = out.duplicate();
        while (bytes.position() == 0) {
            if (!in.hasRemaining() && nextInput < packed.size()) {
                nextInput += Inflation.input(packed, nextInput, in).remaining();
            }
            boolean isExhausted = !in.hasRemaining();
            if (isExhausted && isBetweenFrames) {
                break;
            }
            try {
                isBetweenFrames = context.decompressDirectByteBufferStream(bytes, in);
            } catch (ZstdException e) {
                throw new FormatException("zstd: " + e.getMessage());
            }
            if (isExhausted && !isBetweenFrames && bytes.position() == 0) {
                throw new FormatException("zstd: the stream ends early");
            }
        }
        return bytes.flip();
    }

    @Override
    public @Nullable RestartPoint mark() {
        // The point must not keep this pass and its buffers.
        ByteSource source = packed;
        long frame = nextInput - in.remaining();
        return isBetweenFrames ? () -> new ZstdInflation(source, frame) : null;
    }

    @Override
    public void close() {
        context.close();
    }
}
