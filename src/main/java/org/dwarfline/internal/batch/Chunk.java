package org.dwarfline.internal.batch;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.locks.LockSupport;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.io.TextInput;
import org.dwarfline.internal.text.LineReader;
import org.jspecify.annotations.Nullable;

/** The lines of a job's input, plain or compressed, that are worked on together. */
final class Chunk {
    static final int MAX_LINE_LENGTH = 16 << 20;

    private static final int KEPT_OF_LONG_LINE = 1 << 10;
    /** A shorter record has as many frames, and counts as this long. The usual chunk is then not taken for a whole job. */
    private static final int MIN_RECORD_SIZE = 72;

    private static final int PATIENCE_MILLIS = 50;

    private final LineReader input;
    private final IntList bounds = new IntList();
    private long linesBefore;
    private boolean endsInLongLine;
    private boolean hasRecords;
    private @Nullable IOException failure;

    Chunk(InputStream raw) throws IOException {
        input = new LineReader(TextInput.open(raw), MAX_LINE_LENGTH, null);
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
        endsInLongLine = false;
        input.discard();
        try {
            while (failure == null
                    && !endsInLongLine
                    && lineCount() < size / MIN_RECORD_SIZE
                    && (lineCount() == 0 || input.position() - start(0) < size)
                    && nextLine(isPatient)) {
                takeLine();
            }
        } catch (IOException e) {
            failure = e instanceof EOFException ? new IOException("the gzip stream is truncated", e) : e;
        }
        if (lineCount() == 0 && failure != null) {
            throw linesBefore == 0
                    ? failure
                    : new IOException("after line " + linesBefore + ": " + failure.getMessage(), failure);
        }
        return lineCount() > 0;
    }

    private void takeLine() throws IOException {
        if (input.number() == linesBefore) {
            // It is the rest of the long line that ended the last chunk.
            input.discard();
            return;
        }
        if (!hasRecords && input.start() < input.end() && input.bytes()[input.start()] != '{') {
            refuseOtherForms(new String(
                    input.bytes(),
                    input.start(),
                    Math.min(KEPT_OF_LONG_LINE, input.end() - input.start()),
                    StandardCharsets.UTF_8));
        }
        hasRecords |= input.start() < input.end();
        endsInLongLine = input.isPiece();
        bounds.add(input.start());
        bounds.add(endsInLongLine ? input.start() + KEPT_OF_LONG_LINE : input.end());
    }

    private static void refuseOtherForms(String firstLine) throws IOException {

        if (firstLine.matches("\\s*\\[\\s*(\\{.*)?")) {
            throw new IOException(
                    "the input is one JSON array; give one record a line, as \"jq -c '.[]'\" writes them");
        }
        if (firstLine.matches("(?i)(?=.*[,;\\t])[^{]*\\b(addr|address|addresses|build_id|module)\\b[^{]*")) {
            throw new IOException("the input is CSV; give JSON Lines, with one object a line");
        }
    }

    /** Whether it is only the start of a line that is too long. */
    boolean isCutShort(int line) {
        return endsInLongLine && line == lineCount() - 1;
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
