package org.dwarfline.backtrace;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.text.Line;
import org.dwarfline.internal.text.LineReader;
import org.dwarfline.model.Shortfall;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a text. It reads all that is waiting, and hands it over block by block, in order. Only a JVM's crash
 * report is held for long, until its memory map has come.
 */
final class BacktraceScanner {
    private static final int BLOCK = 1 << 18;

    /** More would not die young. */
    private static final int MAX_PENDING = 1 << 12;

    /** A block with so many frames is worth a thread, which resolves and writes it while the next is read. */
    private static final int MANY_FRAMES = 1 << 10;

    private static final int MAX_HOLD = 32 << 20;
    /** How long, in all, a crash report waits for input before it is taken to have no map. */
    private static final long HOLD_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** How long, in all, the frames of a stack wait for the rest of it, which may place them or refute their file. */
    private static final long STACK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final LineReader input;
    private final BacktraceListener listener;
    private final NamedModules modules;
    private final Recognizer recognizer;
    private Block block = new Block();

    /** The block that another thread is handing over. Until it has ended, that thread alone may use the listener. */
    private @Nullable FutureTask<Integer> underWay;

    /** Where the input's bytes start that are in no earlier block. */
    private int handedOver;

    private long nanosWaited;

    final Shortfall.Tally shortfalls = new Shortfall.Tally();
    long frameCount;

    BacktraceScanner(InputStream in, BacktraceListener listener, NamedModules modules) {
        this.listener = listener;
        this.modules = modules;
        recognizer = new Recognizer(modules);
        input = new LineReader(in, Line.MAX_LENGTH, recognizer.prefilter);
    }

    void run() throws IOException {
        try {
            while (input.next(false) || awaitLine()) {
                readLine();
            }
            handOver(input.bytes(), input.position());
        } finally {
            finishEarlierBlock();
        }
        listener.flush();
    }

    private void readLine() throws IOException {
        List<PendingFrame> found = input.isPiece() ? List.of() : recognizer.read(input);
        if (!found.isEmpty()) {
            block.add(input.number(), input.start(), input.position(), found);
        }
        int held = input.position() - handedOver;
        if (held >= BLOCK || block.frameCount() >= MAX_PENDING) {
            boolean needsMore = recognizer.isWaiting()
                    || (block.isAmidStack(input.number()) && block.frameCount() < 2 * MAX_PENDING);
            if (!needsMore || held >= MAX_HOLD) {
                handOverAndDiscard();
            }
        }
    }

    private boolean awaitLine() throws IOException {
        long patience = input.hasEnded()
                ? 0
                : recognizer.isWaiting() ? HOLD_NANOS : block.isAmidStack(input.number()) ? STACK_NANOS : 0;
        if (patience == 0) {
            handOverAndDiscard();
        }
        flush();
        modules.forget();
        return patience == 0 ? input.next(true) : awaitLineOrStopHolding(patience);
    }

    private void handOverAndDiscard() throws IOException {
        handOver(input.bytes(), input.position());
        input.discard();
        handedOver = input.position();
    }

    /** A stream cannot be read with a time limit, so another thread reads while this one keeps the time. */
    private boolean awaitLineOrStopHolding(long patience) throws IOException {
        byte[] held = input.bytes();
        int heldEnd = input.position();
        FutureTask<Boolean> arrival = new FutureTask<>(() -> input.next(true));
        long start = System.nanoTime();
        if (Parallel.join(Parallel.start(arrival), patience - nanosWaited)) {
            nanosWaited += System.nanoTime() - start;
        } else {
            handOver(held, heldEnd);
            flush();
        }
        return Parallel.result(arrival);
    }

    private void handOver(byte[] buffer, int end) throws IOException {
        recognizer.stopWaiting();
        nanosWaited = 0;
        finishEarlierBlock();
        Block full = block;
        int start = handedOver;
        block = new Block();
        handedOver = end;
        if (full.frameCount() < MANY_FRAMES) {
            frameCount += full.handOver(buffer, start, end, modules, listener, shortfalls);
        } else {
            byte[] copy = Arrays.copyOf(buffer, end);
            FutureTask<Integer> task =
                    new FutureTask<>(() -> full.handOver(copy, start, end, modules, listener, shortfalls));
            Parallel.start(task);
            underWay = task;
        }
    }

    private void finishEarlierBlock() throws IOException {
        if (underWay instanceof FutureTask<Integer> task) {
            underWay = null;
            frameCount += Parallel.result(task);
        }
    }

    private void flush() throws IOException {
        finishEarlierBlock();
        listener.flush();
    }
}
