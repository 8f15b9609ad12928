package org.dwarfline.internal.io;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Inflates zstd streams. Its library is loaded only when a file has one. */
public final class Zstd {
    private static final int BUFFER_SIZE = 1 << 17;

    private Zstd() {}

    /** The stream, of any number of frames, must fill {@code out} exactly. */
    public static void inflate(Storage in, Storage out) throws FormatException {
        try (InputStream stream = new ZstdInputStreamNoFinalizer(new StorageStream(in))) {
            byte[] buffer = new byte[BUFFER_SIZE];
            for (ByteBuffer target : out.views(0, out.size())) {
                while (target.hasRemaining()) {
                    int count = stream.read(buffer, 0, Math.min(buffer.length, target.remaining()));
                    if (count < 0) {
                        throw new IOException("the stream is shorter than its stated size");
                    }
                    target.put(buffer, 0, count);
                }
            }
            if (stream.read() >= 0) {
                throw new IOException("the stream is longer than its stated size");
            }
        } catch (IOException | LinkageError e) {
            throw new FormatException("zstd: " + LoadFailure.explain(e));
        }
    }

    private static final class StorageStream extends InputStream {
        private final Storage storage;
        private long position;

        StorageStream(Storage storage) {
            this.storage = storage;
        }

        @Override
        public int read() {
            return position < storage.size() ? storage.get(position++) & 0xff : -1;
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            if (position == storage.size()) {
                return -1;
            }
            int count = (int) Math.min(length, storage.size() - position);
            System.arraycopy(storage.copy(position, count), 0, target, offset, count);
            position += count;
            return count;
        }
    }
}
