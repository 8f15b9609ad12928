package org.dwarfline.internal.locate;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.apache.commons.lang3.function.FailableRunnable;
import org.dwarfline.internal.concurrent.Retry;
import org.dwarfline.internal.concurrent.SingleFlight;

/** Spares a server a second download of what is on its way, and a request for each record of what has just failed. */
final class PacedRequests {
    private record Failure(IOException cause, long time) {}

    private final SingleFlight<String, Boolean> underWay = new SingleFlight<>();

    /** The oldest comes first. */
    private final SequencedMap<String, Failure> failures = new LinkedHashMap<>();

    void make(String url, FailableRunnable<IOException> request) throws IOException {
        underWay.run(url, () -> {
            requireNoRecentFailure(url);
            try {
                request.run();
                return true;
            } catch (IOException e) {
                // An interrupt says nothing of the server, and the cache keeps its own record of what a server lacks.
                if (!Thread.currentThread().isInterrupted() && !(e instanceof Download.NotOnServer)) {
                    note(url, e);
                }
                throw e;
            }
        });
    }

    private synchronized void requireNoRecentFailure(String url) throws IOException {
        while (!failures.isEmpty() && Retry.isDue(failures.firstEntry().getValue().time)) {
            failures.pollFirstEntry();
        }
        if (failures.get(url) instanceof Failure failure) {
            throw failure.cause;
        }
    }

    private synchronized void note(String url, IOException cause) {
        failures.putLast(url, new Failure(cause, System.nanoTime()));
    }
}
