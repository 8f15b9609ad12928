package org.dwarfline.internal.format.perf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.RadixSort;
import org.dwarfline.internal.collect.Unsigned;

/**
 * Puts records in order of time. perf drains each processor's buffer in turn, and marks the end of each such round. No
 * record of a round is older than the newest of the round before last, so only two rounds are ever held.
 */
final class TimeOrder {
    interface Receiver {
        void accept(int type, int flags, ByteBuffer body) throws IOException;
    }

    /** A longer round is taken as several, so that a recording with no marks does not fill the heap. */
    private static final int MAX_ROUND_SIZE = 1 << 28;

    private static final class Round {
        ByteBuffer bodies;
        int size;

        Round(ByteOrder order) {
            bodies = ByteBuffer.allocate(1 << 16).order(order);
        }
    }

    /** The ints of {@link #waiting} for each record. */
    private static final int TYPE = 0, FLAGS = 1, START = 2, END = 3, WIDTH = 4;

    private final Receiver receiver;
    private Round previous;
    private Round current;
    private LongList times = new LongList();
    private IntList waiting = new IntList();
    private LongList spareTimes = new LongList();
    private IntList spareWaiting = new IntList();
    /** So many of the first records have their bodies in the previous round. */
    private int carried;

    private long newest;
    private long newestOfPrevious;
    private long delivered;

    TimeOrder(ByteOrder order, Receiver receiver) {
        this.receiver = receiver;
        previous = new Round(order);
        current = new Round(order);
    }

    /** Whether later records than one of this time have already gone out. */
    boolean isLate(long time) {
        return Unsigned.less(time, delivered);
    }

    void add(long time, int type, int flags, ByteBuffer body) throws IOException {
        if (current.size > MAX_ROUND_SIZE - body.remaining()) {
            endRound();
        }
        int start = current.size;
        current.size += body.remaining();
        if (current.size > current.bodies.capacity()) {
            current.bodies = ByteBuffer.allocate(2 * current.bodies.capacity())
                    .order(body.order())
                    .put(current.bodies.clear());
        }
        current.bodies.clear().put(start, body, body.position(), body.remaining());
        times.add(time);
        waiting.add(type);
        waiting.add(flags);
        waiting.add(start);
        waiting.add(current.size);
        newest = Unsigned.max(newest, time);
    }

    void endRound() throws IOException {
        for (int record : RadixSort.order(times)) {
            int at = record * WIDTH;
            if (Unsigned.less(newestOfPrevious, times.get(record))) {
                spareTimes.add(times.get(record));
                for (int i = 0; i < WIDTH; i++) {
                    spareWaiting.add(waiting.get(at + i));
                }
            } else {
                delivered = Unsigned.max(delivered, times.get(record));
                ByteBuffer bodies = (record < carried ? previous : current).bodies;
                receiver.accept(
                        waiting.get(at + TYPE),
                        waiting.get(at + FLAGS),
                        bodies.limit(waiting.get(at + END)).position(waiting.get(at + START)));
            }
        }
        startRound();
    }

    private void startRound() {
        LongList doneTimes = times;
        times = spareTimes;
        spareTimes = doneTimes;
        spareTimes.truncate(0);
        IntList done = waiting;
        waiting = spareWaiting;
        spareWaiting = done;
        spareWaiting.truncate(0);
        Round emptied = previous;
        previous = current;
        current = emptied;
        current.size = 0;
        carried = times.size();
        newestOfPrevious = newest;
    }

    /** Delivers all that is left. */
    void finish() throws IOException {
        newestOfPrevious = newest;
        endRound();
    }
}
