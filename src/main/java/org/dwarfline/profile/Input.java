package org.dwarfline.profile;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** One input: a file, a folder or a stream. If it is gzipped, that is undone. */
final class Input implements Closeable {
    private static final int HEAD_SIZE = 256;
    private static final int BUFFER_SIZE = 1 << 16;
    /** Of what has to be held in memory. */
    private static final int MAX_SIZE = 1 << 30;

    /** Null for a stream. */
    final @Nullable Path path;
    /** Its first bytes; none for a folder. */
    final byte[] head;

    private final InputStream stream;
    private final boolean isPlainFile;
    private @Nullable Path copy;
    private boolean wasCutShort;

    /** Takes ownership of the stream. */
    Input(@Nullable Path path, InputStream source) throws IOException {
        this.path = path;
        PushbackInputStream plain = new PushbackInputStream(source, HEAD_SIZE);
        byte[] first = peek(plain);
        boolean isGzipped = first.length > 1 && first[0] == 0x1f && first[1] == (byte) 0x8b;
        PushbackInputStream content = isGzipped ? new PushbackInputStream(new Gunzip(plain), HEAD_SIZE) : plain;
        stream = content;
        head = isGzipped ? peek(content) : first;
        isPlainFile = !isGzipped && path != null && Files.isRegularFile(path);
    }

    private static byte[] peek(PushbackInputStream in) throws IOException {
        byte[] first = in.readNBytes(HEAD_SIZE);
        in.unread(first);
        return first;
    }

    /** From the start. Use just one of this, {@link #bytes} and {@link #file}. */
    InputStream stream() {
        return stream;
    }

    byte[] bytes() throws IOException {
        byte[] bytes = stream.readNBytes(MAX_SIZE);
        if (stream.read() >= 0) {
            throw new IOException("it exceeds the limit of " + MAX_SIZE + " bytes");
        }
        return bytes;
    }

    /** The content as a regular file, for a format that cannot be read from start to end. */
    Path file() throws IOException {
        if (isPlainFile && path != null) {
            return path;
        }
        Path temporary = Files.createTempFile("dwarfline", ".profile");
        copy = temporary;
        try (OutputStream out = Files.newOutputStream(temporary)) {
            stream.transferTo(out);
        }
        return temporary;
    }

    /** Whether its compressed stream ended early. Known once it has been read. */
    boolean wasCutShort() {
        return wasCutShort;
    }

    @Override
    public void close() throws IOException {
        stream.close();
        if (copy != null) {
            Files.deleteIfExists(copy);
        }
    }

    /** Gives what there is of a stream that was cut short. */
    private final class Gunzip extends GZIPInputStream {
        Gunzip(InputStream compressed) throws IOException {
            super(compressed, BUFFER_SIZE);
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            try {
                return super.read(target, offset, length);
            } catch (EOFException _) {
                wasCutShort = true;
                return -1;
            }
        }
    }
}
