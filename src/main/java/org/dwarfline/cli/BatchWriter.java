package org.dwarfline.cli;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.Binary;
import org.dwarfline.support.LongList;
import org.dwarfline.support.Parallel;

/** Answers a batch of requests in parallel slices, and writes the slices in order. */
final class BatchWriter<R extends Protocol.Request> {
    private static final int SLICE = 1024;

    private final Protocol<R> protocol;
    private final OutputStream out;
    private final Deque<Output> spareBuffers = new ArrayDeque<>();
    private int sliceToWrite;
    private boolean failed;

    BatchWriter(Protocol<R> protocol, OutputStream out) {
        this.protocol = protocol;
        this.out = out;
    }

    void answer(List<R> requests) throws IOException {
        preload(requests);
        startBatch();
        Parallel.forEach((requests.size() + SLICE - 1) / SLICE, slice -> {
            boolean written = false;
            try {
                answerSlice(requests, slice);
                written = true;
            } finally {
                passTurn(written);
            }
        });
    }

    private void preload(List<R> requests) {
        Map<Binary, LongList> addresses = new HashMap<>();
        for (R request : requests) {
            Binary binary = request.binary();
            if (binary != null) {
                addresses.computeIfAbsent(binary, first -> new LongList()).add(request.address());
            }
        }
        addresses.forEach((binary, its) -> binary.preload(its.toArray()));
    }

    private void answerSlice(List<R> requests, int slice) throws IOException {
        Output buffer = takeBuffer();
        int end = Math.min(requests.size(), (slice + 1) * SLICE);
        for (int i = slice * SLICE; i < end; i++) {
            protocol.answer(requests.get(i), buffer);
        }
        if (awaitTurn(slice)) {
            buffer.drainTo(out);
            giveBack(buffer);
        }
    }

    private synchronized void startBatch() {
        sliceToWrite = 0;
    }

    private synchronized Output takeBuffer() {
        return spareBuffers.isEmpty() ? new Output() : spareBuffers.pop();
    }

    private synchronized void giveBack(Output buffer) {
        spareBuffers.push(buffer);
    }

    /** False if another slice has failed, so that this one must not be written. */
    private synchronized boolean awaitTurn(int slice) throws InterruptedIOException {
        try {
            while (sliceToWrite != slice && !failed) {
                wait();
            }
            return !failed;
        } catch (InterruptedException e) {
            throw new InterruptedIOException("interrupted");
        }
    }

    private synchronized void passTurn(boolean written) {
        failed |= !written;
        sliceToWrite++;
        notifyAll();
    }
}
