package org.dwarfline.internal.collect;

/** Maps addresses to ints, as segments that each reach to the start of the next. The last is a gap. Immutable. */
public final class RangeMap {
    /** The value of a gap. */
    public static final int NONE = -1;

    public static final RangeMap EMPTY = new RangeMap(new LongList(), new IntList());

    private final SortedAddresses starts;
    private final int[] values;

    RangeMap(LongList starts, IntList values) {
        this.starts = new SortedAddresses(starts);
        this.values = values.toArray();
    }

    public int get(long address) {
        int segment = starts.floor(address);
        return segment < 0 ? NONE : values[segment];
    }

    public int segmentCount() {
        return values.length;
    }

    public long start(int segment) {
        return starts.get(segment);
    }

    public int value(int segment) {
        return values[segment];
    }

    /** Where the segment after this address's starts; 0 if there is none. */
    public long nextStart(long address) {
        return starts.next(address);
    }
}
