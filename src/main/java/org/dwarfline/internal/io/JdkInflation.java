package org.dwarfline.internal.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/** Inflates a zlib stream with the JDK's inflater, whose state cannot be copied. */
final class JdkInflation implements Inflation {
    private final ByteSource packed;
    private final Inflater inflater = new Inflater();
    private final ByteBuffer in = ByteBuffer.allocate(BUFFER_SIZE);
    private final ByteBuffer out = ByteBuffer.allocate(BUFFER_SIZE);

    JdkInflation(ByteSource packed) {
        this.packed = packed;
    }

    @Override
    public ByteBuffer next() throws IOException {
        ByteBuffer bytes = out.duplicate();
        try {
            while (inflater.inflate(bytes) == 0 && !inflater.finished()) {
                if (inflater.needsDictionary() || inflater.getBytesRead() == packed.size()) {
                    throw new FormatException("the zlib stream ends early");
                }
                inflater.setInput(Inflation.input(packed, inflater.getBytesRead(), in));
            }
        } catch (DataFormatException e) {
            throw new FormatException("the zlib stream is damaged: " + e.getMessage());
        }
        return bytes.flip();
    }

    @Override
    public @Nullable RestartPoint mark() {
        return null;
    }

    @Override
    public void close() {
        inflater.close();
    }
}
