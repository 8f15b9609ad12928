package org.dwarfline.backtrace;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.dwarfline.internal.collect.AddressOrder;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.concurrent.Parallel;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a text. It reads all that is waiting, looks that block's frames up in parallel, and hands the block
 * over in order. Only a JVM's crash report is held for longer, until its memory map has come.
 */
final class BacktraceScanner {
    private static final int BLOCK = 1 << 18;
    /** A longer line passes through unread. */
    private static final int MAX_LINE_LENGTH = 1 << 16;

    /** More would not die young. */
    private static final int MAX_SITES = 1 << 12;

    private static final int MAX_HOLD = 32 << 20;
    /** How long, in all, a crash report waits for input before it is taken to have no map. */
    private static final long HOLD_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final int PREVIOUS_BYTES = 2048;

    /** A line with frames, which are the sites from {@code firstSite} up to the next line's. */
    private record Marked(long number, int start, int end, int firstSite) {}

    private final InputStream in;
    private final BacktraceListener listener;
    private final Recognizer recognizer;
    private final LinePrefilter clues;
    private final List<Marked> lines = new ArrayList<>();
    private final List<PendingFrame> sites = new ArrayList<>();

    // The buffer holds, in order: the end of what has been handed over, whole lines, and a part of a line.
    private byte[] buffer = new byte[BLOCK];
    private int handedOver;
    private int scanned;
    private int filled;

    private long lineNumber = 1;
    private boolean isInLongLine;
    private long nanosWaited;

    BacktraceScanner(InputStream in, BacktraceListener listener, Recognizer recognizer, LinePrefilter clues) {
        this.in = in;
        this.listener = listener;
        this.recognizer = recognizer;
        this.clues = clues;
    }

    void run() throws IOException {
        while (fill()) {
            scanLines(false);
            if (!recognizer.hotSpot.isWaiting() || filled >= MAX_HOLD) {
                handOver();
            }
        }
        scanLines(true);
        handOver();
        listener.flush();
    }

    /** Reads what is waiting, or waits for something. Returns false at the end. */
    private boolean fill() throws IOException {
        makeRoom();
        int count;
        if (in.available() > 0) {
            count = read();
        } else {
            listener.flush();
            recognizer.forgetFiles();
            count = recognizer.hotSpot.isWaiting() ? readOrStopHolding() : read();
        }
        for (int more = count; more > 0; more = filled < buffer.length && in.available() > 0 ? read() : 0) {
            filled += more;
        }
        return count >= 0;
    }

    private int read() throws IOException {
        return in.read(buffer, filled, buffer.length - filled);
    }

    private void makeRoom() {
        if (lines.isEmpty()) {
            int dropped = Math.max(0, handedOver - PREVIOUS_BYTES);
            System.arraycopy(buffer, dropped, buffer, 0, filled - dropped);
            handedOver -= dropped;
            scanned -= dropped;
            filled -= dropped;
        }
        if (buffer.length - filled < BLOCK / 2) {
            buffer = Arrays.copyOf(buffer, 2 * buffer.length);
        }
    }

    /** A stream cannot be read with a time limit, so another thread hands over what is held if the read takes long. */
    private int readOrStopHolding() throws IOException {
        CountDownLatch arrived = new CountDownLatch(1);
        long patience = HOLD_NANOS - nanosWaited;
        long start = System.nanoTime();
        FutureTask<Boolean> timer = new FutureTask<>(() -> {
            boolean isLate = !arrived.await(patience, TimeUnit.NANOSECONDS);
            if (isLate) {
                handOver();
                listener.flush();
            }
            return isLate;
        });
        Thread thread = Parallel.start(timer);
        int count;
        try {
            count = read();
        } finally {
            arrived.countDown();
            Parallel.join(thread);
        }
        try {
            nanosWaited = timer.get() ? 0 : nanosWaited + System.nanoTime() - start;
            return count;
        } catch (ExecutionException | InterruptedException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        }
    }

    private void scanLines(boolean isAtEnd) throws IOException {
        while (scanned < filled) {
            int end = clues.scanLine(buffer, scanned, filled);
            isInLongLine |= end - scanned > MAX_LINE_LENGTH;
            if (end == filled && !isAtEnd) {
                scanned = isInLongLine ? filled : scanned;
                return;
            }
            if (!isInLongLine && (clues.found() != 0 || recognizer.hotSpot.isWaiting())) {
                readLine(scanned, end);
            }
            isInLongLine = false;
            lineNumber++;
            scanned = Math.min(filled, end + 1);
            if (sites.size() >= MAX_SITES && !recognizer.hotSpot.isWaiting()) {
                handOver();
            }
        }
    }

    private void readLine(int start, int end) {
        String text = new String(buffer, start, end - start, StandardCharsets.UTF_8).stripTrailing();
        recognizer.hotSpot.follow(text);
        List<PendingFrame> found =
                recognizer.read(new LogLine(lineNumber, text, () -> textBefore(start)), clues.found());
        if (!found.isEmpty()) {
            lines.add(new Marked(lineNumber, start, Math.min(filled, end + 1), sites.size()));
            sites.addAll(found);
        }
    }

    private String textBefore(int end) {
        int start = Math.max(0, end - PREVIOUS_BYTES);
        return new String(buffer, start, end - start, StandardCharsets.UTF_8);
    }

    private void handOver() throws IOException {
        recognizer.hotSpot.stopWaiting();
        nanosWaited = 0;
        @Nullable NativeFrame[] frames = resolve();
        for (int first = 0, i = 0; i < lines.size(); i++) {
            if (i + 1 == lines.size()
                    || lines.get(i + 1).number() - lines.get(i).number() > FrameReader.MAX_GAP) {
                SymbolChecks.refuseOtherBuilds(
                        Arrays.asList(frames).subList(lines.get(first).firstSite(), siteEnd(i)));
                first = i + 1;
            }
        }
        for (int i = 0; i < lines.size(); i++) {
            Marked line = lines.get(i);
            List<NativeFrame> real = new ArrayList<>(1);
            for (int site = line.firstSite(); site < siteEnd(i); site++) {
                NativeFrame frame = frames[site];
                if (frame != null) {
                    real.add(frame);
                }
            }
            if (!real.isEmpty()) {
                handOverText(line.start());
                listener.line(line.number(), buffer, line.start(), line.end(), real);
                handedOver = line.end();
            }
        }
        handOverText(scanned);
        lines.clear();
        sites.clear();
    }

    private int siteEnd(int line) {
        return line + 1 < lines.size() ? lines.get(line + 1).firstSite() : sites.size();
    }

    private void handOverText(int end) throws IOException {
        if (end > handedOver) {
            listener.text(buffer, handedOver, end);
        }
        handedOver = end;
    }

    private @Nullable NativeFrame[] resolve() {
        LongList keys = new LongList();
        sites.forEach(site -> keys.add(site.sortKey()));
        @Nullable NativeFrame[] frames = new NativeFrame[sites.size()];
        new AddressOrder(keys)
                .forEachInParallel(index -> frames[index] = sites.get(index).resolve());
        return frames;
    }
}
