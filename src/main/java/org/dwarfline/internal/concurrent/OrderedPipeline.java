package org.dwarfline.internal.concurrent;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Works through a stream on all processors, keeping its order. Each thread in turn reads a batch, works on it while the
 * others read and write, and writes it when the batch before it has been written. So a batch stays in one processor's
 * cache from start to end.
 */
public final class OrderedPipeline {
    /** One thread's batch, which it uses again and again. */
    public interface Runner {
        /** Returns false if there is nothing more. One thread at a time is in here. */
        boolean read() throws IOException;

        void work() throws IOException;

        /** Called in the order of reading. */
        void write() throws IOException;
    }

    /** Completes when the batch read last has been written: with true, or with false if some batch has failed. */
    private CompletableFuture<Boolean> lastWritten = CompletableFuture.completedFuture(true);

    private boolean hasEnded;

    private OrderedPipeline() {}

    /** Returns when all is written, or throws the first failure. */
    public static void run(Supplier<Runner> runners) throws IOException {
        OrderedPipeline relay = new OrderedPipeline();
        Parallel.forEach(Parallel.width(), thread -> relay.runLaps(runners.get()));
    }

    private void runLaps(Runner runner) throws IOException {
        for (boolean sound = true; sound; ) {
            CompletableFuture<Boolean> previous;
            CompletableFuture<Boolean> written = new CompletableFuture<>();
            synchronized (this) {
                if (hasEnded) {
                    return;
                }
                // It stays set if the read throws.
                hasEnded = true;
                if (!runner.read()) {
                    return;
                }
                hasEnded = false;
                previous = lastWritten;
                lastWritten = written;
            }
            try {
                runner.work();
                sound = previous.join();
                if (sound) {
                    runner.write();
                    written.complete(true);
                }
            } finally {
                written.complete(false);
            }
        }
    }
}
