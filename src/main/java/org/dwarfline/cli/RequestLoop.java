package org.dwarfline.cli;

import java.io.IOException;
import java.util.List;
import org.dwarfline.support.Parallel;

/**
 * Answers requests in batches of the input that is waiting. So a client that waits for each answer gets it at once,
 * and a file of addresses is worked on in parallel.
 */
final class RequestLoop<R extends Protocol.Request> {
    /** Batches are sized for answers of about so many bytes, since those of C and of Rust differ a hundredfold. */
    private static final long BATCH_ANSWER_BYTES = 8 << 20;

    private static final int FIRST_BATCH = 1 << 14;
    private static final int LARGEST_BATCH = 1 << 15;

    private final Console console;
    private final LineReader input;
    private Batch<R> current;
    /** First the batch before the current one, answered but not written; then the batch after it. */
    private Batch<R> other;

    /** The limit that the latest batch was read under. A batch that reaches it suggests that more input is waiting. */
    private int batchSize;

    private int nextBatchSize = FIRST_BATCH;

    RequestLoop(Protocol<R> protocol, Console console) {
        this.console = console;
        input = new LineReader(console.in());
        current = new Batch<>(protocol);
        other = new Batch<>(protocol);
    }

    /** Answers the arguments, or standard input if there are none. */
    void run(List<String> arguments) throws IOException {
        if (!arguments.isEmpty()) {
            for (String argument : arguments) {
                current.add(Line.of(argument));
            }
            current.sort();
            answerAlone();
            return;
        }
        for (read(current, true); current.size() > 0; read(current, true)) {
            while (current.size() >= batchSize) {
                answerWhileWritingAndReading();
            }
            other.drainTo(console.out());
            answerAlone();
        }
    }

    private void answerAlone() throws IOException {
        Parallel.forEach(current.sliceCount(), current::answer);
        current.drainTo(console.out());
    }

    private void answerWhileWritingAndReading() throws IOException {
        Batch<R> answered = current;
        Parallel.forEach(1 + answered.sliceCount(), task -> {
            if (task > 0) {
                answered.answer(task - 1);
            } else {
                other.drainTo(console.out());
                read(other, false);
            }
        });
        current = other;
        other = answered;
        long fitting = BATCH_ANSWER_BYTES * answered.size() / Math.max(1, answered.answerSize());
        nextBatchSize = (int) Math.max(1, Math.min(LARGEST_BATCH, fitting));
    }

    /** Takes the lines that are waiting, up to a full batch. It waits, if it may, only for the first. */
    private void read(Batch<R> batch, boolean mayWait) throws IOException {
        batchSize = nextBatchSize;
        for (Line line = input.next(mayWait); line != null; line = batch.size() < batchSize ? input.next(false) : null) {
            batch.add(line);
        }
        batch.sort();
    }
}
