package org.dwarfline.internal.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.io.Inflation.RestartPoint;
import org.jspecify.annotations.Nullable;

/**
 * What a compressed stream inflates to, readable at any position and never held. The first pass over each part leaves
 * restart points, so that reading it again takes milliseconds. Reads that follow each other share one pass.
 */
public final class InflatedSource implements ByteSource {
    /** Restart points then take a twentieth of the stream's size, and a read wastes a millisecond on average. */
    private static final int SPACING = 1 << 20;

    /** With restart points further apart than this, reading parts again would cost more than holding all. */
    private static final int MAX_SEEK = 16 << 20;

    /** How far before the end of one read the next may start, and still share its pass. */
    private static final int LOOK_BEHIND = 1 << 12;

    private final String name;
    private final long size;
    private final NavigableMap<Long, RestartPoint> points = new TreeMap<>();
    /** The one used longest ago comes first. */
    private final Deque<Cursor> cursors = new ArrayDeque<>();

    private long reached;
    private boolean isSeekable = true;
    private volatile long footprint;

    /** {@code name} is for messages. The stream must inflate to exactly {@code size} bytes. */
    public InflatedSource(String name, RestartPoint start, long size) {
        this.name = name;
        this.size = size;
        points.put(0L, start);
    }

    /** Inflates a whole stream, which must fill the storage exactly. */
    public static void inflate(RestartPoint start, Storage target) throws IOException {
        try (Inflation inflation = start.resume()) {
            long done = 0;
            for (ByteBuffer bytes = inflation.next(); bytes.hasRemaining(); bytes = inflation.next()) {
                if (bytes.remaining() > target.size() - done) {
                    throw wrongSize();
                }
                done += target.put(done, bytes);
            }
            if (done != target.size()) {
                throw wrongSize();
            }
        }
    }

    private static FormatException wrongSize() {
        return new FormatException("it does not inflate to its stated size");
    }

    @Override
    public long size() {
        return size;
    }

    /** Whether all that has been read so far can be read again quickly. */
    public synchronized boolean isSeekable() {
        return isSeekable;
    }

    /** In bytes. */
    public long footprint() {
        return footprint;
    }

    @Override
    public void read(long position, ByteBuffer target) throws IOException {
        cursorFor(position, position + target.remaining()).read(position, target);
    }

    /** The cursor that will be nearest, even if it is busy: waiting for it wastes no work. */
    private synchronized Cursor cursorFor(long start, long end) {
        long nearest = pointBefore(start).getKey();
        Cursor best = null;
        for (Cursor cursor : cursors) {
            if (cursor.destination >= nearest && cursor.destination <= start + LOOK_BEHIND) {
                nearest = cursor.destination;
                best = cursor;
            }
        }
        if (best == null && cursors.size() <= Parallel.width()) {
            best = new Cursor();
            footprint += 3 * Inflation.BUFFER_SIZE;
        }
        best = best != null ? best : cursors.getFirst();
        cursors.remove(best);
        cursors.addLast(best);

        best.destination = end;
        return best;
    }

    private synchronized Map.Entry<Long, RestartPoint> pointBefore(long position) {
        return Objects.requireNonNull(points.floorEntry(position));
    }

    private synchronized void pass(long position, Inflation inflation) throws IOException {
        reached = Math.max(reached, position);
        long distance = position - points.lastKey();
        isSeekable &= distance <= MAX_SEEK;
        RestartPoint point = distance >= SPACING && position < size ? inflation.mark() : null;
        if (point != null) {
            points.put(position, point);
            footprint += point.footprint();
        }
    }

    /** What inflated once and fails now is not damaged. */
    private synchronized IOException explain(FormatException failure, long position) {
        return position < reached
                ? FileSource.changed()
                : new FormatException("cannot inflate " + name + ": " + failure.problem());
    }

    /** The owner calls this after the last read. */
    @Override
    public synchronized void close() {
        cursors.forEach(Cursor::stop);
        cursors.clear();
        points.values().forEach(RestartPoint::close);
        points.clear();
    }

    /** A pass, and the bytes that it gave last. */
    private final class Cursor {
        /** Where the reads that it has been chosen for end. The source's lock guards this. */
        long destination;

        private @Nullable Inflation inflation;
        private final byte[] window = new byte[LOOK_BEHIND + Inflation.BUFFER_SIZE];
        private int windowSize;
        private long windowEnd;

        synchronized void read(long position, ByteBuffer target) throws IOException {
            try {
                Inflation current = seek(position);
                for (long at = position; target.hasRemaining(); ) {
                    while (windowEnd <= at) {
                        advance(current);
                    }
                    int count = (int) Math.min(target.remaining(), windowEnd - at);
                    target.put(window, windowSize - (int) (windowEnd - at), count);
                    at += count;
                }
            } catch (IOException | RuntimeException | Error e) {
                stop();
                if (e instanceof FormatException damage) {
                    throw explain(damage, windowEnd);
                }
                throw e;
            }
        }

        private Inflation seek(long position) throws IOException {
            Map.Entry<Long, RestartPoint> point = pointBefore(position);
            if (inflation == null || position < windowEnd - windowSize || windowEnd < point.getKey()) {
                stop();
                windowSize = 0;
                windowEnd = point.getKey();
                inflation = point.getValue().resume();
            }
            return inflation;
        }

        private void advance(Inflation current) throws IOException {
            ByteBuffer chunk = current.next();
            long end = windowEnd + chunk.limit();
            // The last bytes are given out only once the checksum is known to be right.
            if (end == windowEnd || end > size || (end == size && current.next().hasRemaining())) {
                throw wrongSize();
            }
            int kept = Math.min(windowSize, LOOK_BEHIND);
            System.arraycopy(window, windowSize - kept, window, 0, kept);
            chunk.get(0, window, kept, chunk.limit());
            windowSize = kept + chunk.limit();
            windowEnd = end;
            pass(end, current);
        }

        void stop() {
            if (inflation != null) {
                inflation.close();
                inflation = null;
            }
        }
    }
}
