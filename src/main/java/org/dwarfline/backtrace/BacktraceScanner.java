package org.dwarfline.backtrace;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.print.FrameText;
import org.dwarfline.internal.text.Line;
import org.dwarfline.internal.text.LineReader;
import org.dwarfline.model.Shortfall;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a text. It reads all that is waiting, looks that block's frames up in parallel, and hands the block
 * over in order. Only a JVM's crash report is held for longer, until its memory map has come.
 */
final class BacktraceScanner {
    private static final int BLOCK = 1 << 18;

    /** More would not die young. */
    private static final int MAX_PENDING = 1 << 12;

    private static final int MAX_HOLD = 32 << 20;
    /** How long, in all, a crash report waits for input before it is taken to have no map. */
    private static final long HOLD_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** A line with frames, which are those from {@code firstFrame} up to the next line's. */
    private record Marked(long number, int start, int end, int firstFrame) {}

    private final LineReader input;
    private final BacktraceListener listener;
    private final NamedModules modules;
    private final Recognizer recognizer;
    private final List<Marked> lines = new ArrayList<>();
    private final List<PendingFrame> pending = new ArrayList<>();

    /** Where the input's bytes start that the listener has not had. */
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
        while (input.next(false) || awaitLine()) {
            List<PendingFrame> found = input.isPiece() ? List.of() : recognizer.read(input);
            if (!found.isEmpty()) {
                lines.add(new Marked(input.number(), input.start(), input.position(), pending.size()));
                pending.addAll(found);
            }
            int held = input.position() - handedOver;
            if (recognizer.isWaiting() ? held >= MAX_HOLD : held >= BLOCK || pending.size() >= MAX_PENDING) {
                handOverAndDiscard();
            }
        }
        handOver(input.bytes(), input.position());
        listener.flush();
    }

    private boolean awaitLine() throws IOException {
        if (!recognizer.isWaiting()) {
            handOverAndDiscard();
        }
        listener.flush();
        modules.forget();
        return recognizer.isWaiting() ? awaitLineOrStopHolding() : input.next(true);
    }

    private void handOverAndDiscard() throws IOException {
        handOver(input.bytes(), input.position());
        input.discard();
        handedOver = input.position();
    }

    /** A stream cannot be read with a time limit, so another thread reads while this one keeps the time. */
    private boolean awaitLineOrStopHolding() throws IOException {
        byte[] held = input.bytes();
        int heldEnd = input.position();
        FutureTask<Boolean> arrival = new FutureTask<>(() -> input.next(true));
        long start = System.nanoTime();
        if (Parallel.join(Parallel.start(arrival), HOLD_NANOS - nanosWaited)) {
            nanosWaited += System.nanoTime() - start;
        } else {
            handOver(held, heldEnd);
            listener.flush();
        }
        return Parallel.result(arrival);
    }

    private void handOver(byte[] buffer, int end) throws IOException {
        recognizer.stopWaiting();
        nanosWaited = 0;
        @Nullable NativeFrame[] frames = PendingFrame.resolveAll(pending);
        for (int first = 0, i = 0; i < lines.size(); i++) {
            if (i + 1 == lines.size()
                    || lines.get(i + 1).number() - lines.get(i).number() > FrameReader.MAX_GAP) {
                SymbolChecks.refuseOtherBuilds(
                        Arrays.asList(frames).subList(lines.get(first).firstFrame(), frameEnd(i)));
                first = i + 1;
            }
        }
        for (int i = 0; i < lines.size(); i++) {
            Marked line = lines.get(i);
            List<NativeFrame> real = new ArrayList<>(1);
            for (int index = line.firstFrame(); index < frameEnd(i); index++) {
                if (frames[index] instanceof NativeFrame frame) {
                    real.add(frame);
                    count(frame);
                }
            }
            if (!real.isEmpty()) {
                handOverText(buffer, line.start());
                listener.line(line.number(), buffer, line.start(), line.end(), real);
                handedOver = line.end();
            }
        }
        handOverText(buffer, end);
        lines.clear();
        pending.clear();
    }

    private void count(NativeFrame frame) {
        frameCount++;
        if (!frame.hasLine()) {
            shortfalls.add(new Shortfall(
                    frame.module(), 1, FrameText.whyNoLine(frame.answer().miss())));
        }
    }

    private int frameEnd(int line) {
        return line + 1 < lines.size() ? lines.get(line + 1).firstFrame() : pending.size();
    }

    private void handOverText(byte[] buffer, int end) throws IOException {
        if (end > handedOver) {
            listener.text(buffer, handedOver, end);
        }
        handedOver = end;
    }
}
