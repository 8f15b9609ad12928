package org.dwarfline.internal.io;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.tukaani.xz.XZInputStream;

/** Files that are compressed whole, as kernel modules are. A format's library is loaded only when a file needs it. */
public final class CompressedFiles {
    /** Judges a file by its first four bytes, before the rest is unpacked. */
    public interface Check {
        void require(int magic) throws FormatException;
    }

    private static final int XZ = 0xfd377a58;
    private static final int ZSTD = 0x28b52ffd;
    /** Followed by a byte of flags. */
    private static final int GZIP = 0x1f8b08;

    private static final int MAX_DICTIONARY_KIB = 128 << 10;
    private static final int BUFFER_SIZE = 1 << 16;

    private CompressedFiles() {}

    /** Whether a file that starts with these four bytes is compressed. */
    public static boolean isCompressed(int magic) {
        return magic == XZ || isZstd(magic) || magic >>> 8 == GZIP;
    }

    /** pzstd starts with a frame that is to be skipped. */
    private static boolean isZstd(int magic) {
        return magic == ZSTD || (magic & 0xf0ffffff) == 0x502a4d18;
    }

    public static ByteSource unpack(ByteSource source, int magic, Check check) throws IOException {
        InputStream packed = new BufferedInputStream(new SourceStream(source), BUFFER_SIZE);
        String method = magic == XZ ? "xz" : isZstd(magic) ? "zstd" : "gzip";
        try (InputStream in = new BufferedInputStream(
                magic == XZ
                        ? Xz.open(packed)
                        : isZstd(magic) ? Zstandard.open(packed) : new GZIPInputStream(packed, BUFFER_SIZE))) {
            in.mark(Integer.BYTES);
            check.require(ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(Integer.BYTES), Integer.BYTES))
                    .getInt());
            in.reset();
            return new Unpacked(in, source.size(), source::requireUnchanged);
        } catch (IOException | LinkageError | OutOfMemoryError e) {
            source.requireUnchanged();
            throw new FormatException(
                    method + ": " + (e instanceof EOFException ? "the file is truncated" : LoadFailure.explain(e)));
        }
    }

    private static final class Xz {
        static InputStream open(InputStream packed) throws IOException {
            return new XZInputStream(packed, MAX_DICTIONARY_KIB);
        }
    }

    static final class Zstandard {
        static InputStream open(InputStream packed) throws IOException {
            return new ZstdInputStreamNoFinalizer(packed);
        }
    }

    private static final class SourceStream extends InputStream {
        private final ByteSource source;
        private long position;

        SourceStream(ByteSource source) {
            this.source = source;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            if (position == source.size()) {
                return -1;
            }
            int count = (int) Math.min(length, source.size() - position);
            source.read(position, ByteBuffer.wrap(target, offset, count));
            position += count;
            return count;
        }
    }
}
