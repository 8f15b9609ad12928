package org.dwarfline.cli.dropin;

import java.io.IOException;
import java.util.List;
import org.dwarfline.cli.Console;
import org.dwarfline.internal.concurrent.OrderedPipeline;
import org.dwarfline.internal.text.Line;
import org.dwarfline.internal.text.LineReader;

/**
 * Answers requests in batches of the input that is waiting. So a client that waits for each answer gets it at once,
 * and a file of addresses is worked on in parallel.
 *
 * <p>All threads share the first batch, in which most units are built. If more input is waiting, each thread then takes
 * whole batches.
 */
final class RequestLoop<R extends Protocol.Request> {
    /** Batches are sized by their answers, since those for C and for Rust differ a hundredfold. */
    private static final long BATCH_ANSWER_BYTES = 1 << 20;

    private static final int SHARED_BATCH = 1 << 14;

    private final Protocol<R> protocol;
    private final Console console;
    private final LineReader input;

    RequestLoop(Protocol<R> protocol, Console console) {
        this.protocol = protocol;
        this.console = console;
        input = new LineReader(console.in(), Line.MAX_LENGTH, null);
    }

    /** Answers the arguments, or standard input if there are none. */
    void run(List<String> arguments) throws IOException {
        RequestBatch<R> batch = new RequestBatch<>(protocol);
        for (String argument : arguments) {
            batch.add(Line.of(argument));
        }
        while (batch.size() > 0 || (arguments.isEmpty() && fill(batch, SHARED_BATCH, true))) {
            batch.answer(true);
            boolean wasFull = arguments.isEmpty() && batch.size() == SHARED_BATCH;
            int size = (int) Math.min(SHARED_BATCH, 1 + BATCH_ANSWER_BYTES * batch.size() / batch.answerSize());
            batch.drainTo(console.out());
            if (wasFull) {
                OrderedPipeline.run(() -> runnerOfWaitingInput(size));
            }
        }
    }

    private OrderedPipeline.Runner runnerOfWaitingInput(int batchSize) {
        RequestBatch<R> batch = new RequestBatch<>(protocol);
        return new OrderedPipeline.Runner() {
            @Override
            public boolean read() throws IOException {
                return fill(batch, batchSize, false);
            }

            @Override
            public void work() {
                batch.answer(false);
            }

            @Override
            public void write() throws IOException {
                batch.drainTo(console.out());
            }
        };
    }

    /** Takes the lines that are waiting, and says whether there were any. It waits, if it may, only for the first. */
    private boolean fill(RequestBatch<R> batch, int limit, boolean mayWait) throws IOException {
        for (Line line = input.nextWords(mayWait);
                line != null;
                line = batch.size() < limit ? input.nextWords(false) : null) {
            batch.add(line);
        }
        return batch.size() > 0;
    }
}
