package org.dwarfline.internal.collect;

import java.util.Arrays;

/** A growable list of longs. */
public final class LongList {
    private long[] values = new long[16];
    private int size;

    public static LongList of(long... values) {
        LongList list = new LongList();
        list.values = Arrays.copyOf(values, values.length + 1);
        list.size = values.length;
        return list;
    }

    public void add(long value) {
        if (size == values.length) {
            reserve(size);
        }
        values[size++] = value;
    }

    /** Makes room for so many more values. */
    public void reserve(int count) {
        if (count > values.length - size) {
            values = Arrays.copyOf(values, size + count);
        }
    }

    public long get(int index) {
        return values[index];
    }

    public void set(int index, long value) {
        values[index] = value;
    }

    public int size() {
        return size;
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    public long[] toArray() {
        return Arrays.copyOf(values, size);
    }
}
