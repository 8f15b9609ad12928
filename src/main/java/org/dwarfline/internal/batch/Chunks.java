package org.dwarfline.internal.batch;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.GZIPInputStream;
import org.dwarfline.internal.collect.IntList;
import org.jspecify.annotations.Nullable;

/** Reads a job's input, plain or gzipped, in pieces of whole lines. */
final class Chunks {
    static final int MAX_LINE_LENGTH = 16 << 20;

    private static final int PATIENCE_MILLIS = 50;

    private final InputStream in;
    private byte[] bytes = new byte[0];
    private int filled;
    private final IntList starts = new IntList();
    private long linesBefore;
    private boolean hasEnded;
    private @Nullable IOException failure;

    Chunks(InputStream raw) throws IOException {
        PushbackInputStream peeked = new PushbackInputStream(raw);
        int first = peeked.read();
        if (first >= 0) {
            peeked.unread(first);
        }
        // No JSON starts with this byte.
        in = first == (GZIPInputStream.GZIP_MAGIC & 0xff) ? new WholeGzip(peeked) : peeked;
        starts.add(0);
    }

    /**
     * Reads the next piece, of about so many bytes. Returns false at the end. A failure is thrown only after the lines
     * before it have been returned.
     *
     * @param isPatient whether to wait a moment for more, when the input pauses
     */
    boolean next(int size, boolean isPatient) throws IOException {
        int taken = start(lineCount());
        linesBefore += lineCount();
        filled -= taken;
        System.arraycopy(bytes, taken, bytes, 0, filled);
        starts.truncate(1);
        while (!hasEnded && (lineCount() == 0 || (filled < size && isReady(isPatient)))) {
            read(size);
        }
        if (lineCount() == 0 && failure != null) {
            throw new IOException("after line " + linesBefore + ": " + failure.getMessage(), failure);
        }
        return lineCount() > 0;
    }

    private boolean isReady(boolean isPatient) throws IOException {
        for (int waited = 0; isPatient && waited < PATIENCE_MILLIS && in.available() == 0; waited++) {
            LockSupport.parkNanos(1_000_000);
        }
        return in.available() > 0;
    }

    private void read(int size) {
        if (filled == bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size, 2 * filled));
        }
        int scanned = filled;
        try {
            if (filled - start(lineCount()) > MAX_LINE_LENGTH) {
                throw new IOException("a line exceeds the limit of " + MAX_LINE_LENGTH + " bytes");
            }
            int count = in.read(bytes, filled, Math.min(bytes.length - filled, Math.max(size - filled, 1 << 16)));
            hasEnded = count < 0;
            filled += Math.max(0, count);
        } catch (IOException e) {
            failure = e instanceof EOFException ? new IOException("the gzip stream is truncated", e) : e;
            hasEnded = true;
        }
        findLines(bytes, scanned, filled);
        if (hasEnded && failure == null && start(lineCount()) < filled) {
            starts.add(filled);
        }
    }

    private void findLines(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (text[at] == '\n') {
                starts.add(at + 1);
            }
        }
    }

    /** Valid until the next piece is read. */
    byte[] bytes() {
        return bytes;
    }

    int lineCount() {
        return starts.size() - 1;
    }

    /** Where a line of this piece starts, which is where the one before it ends. */
    int start(int line) {
        return starts.get(line);
    }

    /** From 1, in the whole input. */
    long number(int line) {
        return linesBefore + line + 1;
    }
}
