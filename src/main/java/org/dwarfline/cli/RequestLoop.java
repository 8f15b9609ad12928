package org.dwarfline.cli;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.dwarfline.support.Parallel;

/**
 * Answers requests in batches of the input that is waiting. So a client that waits for each answer gets it at once,
 * and a file of addresses is worked on in parallel.
 *
 * <p>All threads share the first batch, in which most units are built. If more input is waiting, each thread then takes
 * whole batches, which stay in its processor's cache from reading to writing.
 */
final class RequestLoop<R extends Protocol.Request> {
    /** Batches are sized by their answers, since those for C and for Rust differ a hundredfold. */
    private static final long BATCH_ANSWER_BYTES = 1 << 20;

    private static final int SHARED_BATCH = 1 << 14;

    private final Protocol<R> protocol;
    private final Console console;
    private final LineReader input;
    /** Completes when the batch read last has been written: with true, or with false if some batch has failed. */
    private CompletableFuture<Boolean> lastWritten = CompletableFuture.completedFuture(true);

    RequestLoop(Protocol<R> protocol, Console console) {
        this.protocol = protocol;
        this.console = console;
        input = new LineReader(console.in());
    }

    /** Answers the arguments, or standard input if there are none. */
    void run(List<String> arguments) throws IOException {
        Batch<R> batch = new Batch<>(protocol);
        for (String argument : arguments) {
            batch.add(Line.of(argument));
        }
        while (batch.size() > 0 || (arguments.isEmpty() && read(batch, SHARED_BATCH, true))) {
            batch.answer(true);
            boolean wasFull = arguments.isEmpty() && batch.size() == SHARED_BATCH;
            int size = (int) Math.min(SHARED_BATCH, 1 + BATCH_ANSWER_BYTES * batch.size() / batch.answerSize());
            batch.drainTo(console.out());
            if (wasFull) {
                Parallel.forEach(Parallel.width(), thread -> answerWaitingInput(size));
            }
        }
    }

    private void answerWaitingInput(int batchSize) throws IOException {
        Batch<R> batch = new Batch<>(protocol);
        boolean sound = true;
        while (sound) {
            CompletableFuture<Boolean> previous;
            CompletableFuture<Boolean> written = new CompletableFuture<>();
            synchronized (input) {
                if (!read(batch, batchSize, false)) {
                    return;
                }
                previous = lastWritten;
                lastWritten = written;
            }
            try {
                batch.answer(false);
                sound = previous.join();
                if (sound) {
                    batch.drainTo(console.out());
                    written.complete(true);
                }
            } finally {
                written.complete(false);
            }
        }
    }

    /** Takes the lines that are waiting, and says whether there were any. It waits, if it may, only for the first. */
    private boolean read(Batch<R> batch, int limit, boolean mayWait) throws IOException {
        for (Line line = input.next(mayWait); line != null; line = batch.size() < limit ? input.next(false) : null) {
            batch.add(line);
        }
        return batch.size() > 0;
    }
}
