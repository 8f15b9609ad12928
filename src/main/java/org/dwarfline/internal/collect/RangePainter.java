package org.dwarfline.internal.collect;

/** Turns overlapping ranges into a {@link RangeMap}. Like paint, a later range covers earlier ones. */
public final class RangePainter {
    private final LongList starts = new LongList();
    private final LongList ends = new LongList();
    private final IntList values = new IntList();

    /** A max-heap of the ranges that have started. One that has ended is removed when it reaches the top. */
    private final IntList started = new IntList();

    private final LongList segmentStarts = new LongList();
    private final IntList segmentValues = new IntList();

    public void paint(long start, long end, int value) {
        if (Unsigned.less(start, end)) {
            starts.add(start);
            ends.add(end);
            values.add(value);
        }
    }

    /** Returns what shows, and leaves the painter blank for another use. */
    public RangeMap finish() {
        for (int range : RadixSort.order(starts)) {
            long start = starts.get(range);
            endRangesUpTo(start);
            push(range);
            show(start);
        }
        endRangesUpTo(-1L);
        RangeMap map = new RangeMap(segmentStarts, segmentValues);
        clear();
        return map;
    }

    public void clear() {
        starts.truncate(0);
        ends.truncate(0);
        values.truncate(0);
        started.truncate(0);
        segmentStarts.truncate(0);
        segmentValues.truncate(0);
    }

    private void endRangesUpTo(long limit) {
        while (topEndsBy(limit)) {
            long end = ends.get(started.get(0));
            do {
                pop();
            } while (topEndsBy(end));
            show(end);
        }
    }

    private boolean topEndsBy(long address) {
        return started.size() > 0 && !Unsigned.less(address, ends.get(started.get(0)));
    }

    private void show(long address) {
        int value = started.size() == 0 ? RangeMap.NONE : values.get(started.get(0));
        int count = segmentStarts.size();
        if (count > 0 && segmentStarts.get(count - 1) == address) {
            count--;
            segmentStarts.truncate(count);
            segmentValues.truncate(count);
        }
        if (count == 0 || segmentValues.get(count - 1) != value) {
            segmentStarts.add(address);
            segmentValues.add(value);
        }
    }

    private void push(int range) {
        int hole = started.extend(1);
        while (hole > 0 && started.get((hole - 1) >> 1) < range) {
            started.set(hole, started.get((hole - 1) >> 1));
            hole = (hole - 1) >> 1;
        }
        started.set(hole, range);
    }

    private void pop() {
        int size = started.size() - 1;
        int last = started.get(size);
        int hole = 0;
        for (int child = 1; child < size; child = 2 * hole + 1) {
            if (child + 1 < size && started.get(child + 1) > started.get(child)) {
                child++;
            }
            if (started.get(child) < last) {
                break;
            }
            started.set(hole, started.get(child));
            hole = child;
        }
        started.set(hole, last);
        started.truncate(size);
    }
}
