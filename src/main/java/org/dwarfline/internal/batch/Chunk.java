package org.dwarfline.internal.batch;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.GZIPInputStream;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.text.LineReader;
import org.jspecify.annotations.Nullable;

/** The lines of a job's input, plain or gzipped, that are worked on together. */
final class Chunk {
    static final int MAX_LINE_LENGTH = 16 << 20;

    private static final int PATIENCE_MILLIS = 50;

    private final LineReader input;
    private final IntList bounds = new IntList();
    private long linesBefore;
    private @Nullable IOException failure;

    Chunk(InputStream raw) throws IOException {
        PushbackInputStream peeked = new PushbackInputStream(raw);
        int first = peeked.read();
        if (first >= 0) {
            peeked.unread(first);
        }
        // No JSON starts with this byte.
        input = new LineReader(
                first == (GZIPInputStream.GZIP_MAGIC & 0xff) ? new WholeGzip(peeked) : peeked, MAX_LINE_LENGTH, null);
    }

    /**
     * Reads the next lines, of about so many bytes. Returns false at the end. A failure is thrown only after the lines
     * before it have been returned.
     *
     * @param isPatient whether to wait a moment for more, when the input pauses
     */
    boolean next(int size, boolean isPatient) throws IOException {
        linesBefore += lineCount();
        bounds.truncate(0);
        input.discard();
        try {
            for (int limit = input.position() + size;
                    failure == null && input.position() < limit && nextLine(isPatient); ) {
                if (input.isPiece()) {
                    throw new IOException("a line exceeds the limit of " + MAX_LINE_LENGTH + " bytes");
                }
                bounds.add(input.start());
                bounds.add(input.end());
            }
        } catch (IOException e) {
            failure = e instanceof EOFException ? new IOException("the gzip stream is truncated", e) : e;
        }
        if (lineCount() == 0 && failure != null) {
            throw new IOException("after line " + linesBefore + ": " + failure.getMessage(), failure);
        }
        return lineCount() > 0;
    }

    private boolean nextLine(boolean isPatient) throws IOException {
        for (int waited = 0; !input.next(lineCount() == 0); waited++) {
            if (!isPatient || input.hasEnded() || waited == PATIENCE_MILLIS) {
                return false;
            }
            LockSupport.parkNanos(1_000_000);
        }
        return true;
    }

    /** Valid until the next lines are read. */
    byte[] bytes() {
        return input.bytes();
    }

    int lineCount() {
        return bounds.size() / 2;
    }

    int start(int line) {
        return bounds.get(2 * line);
    }

    int end(int line) {
        return bounds.get(2 * line + 1);
    }

    /** From 1, in the whole input. */
    long number(int line) {
        return linesBefore + line + 1;
    }
}
