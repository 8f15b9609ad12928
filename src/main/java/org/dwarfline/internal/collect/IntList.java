package org.dwarfline.internal.collect;

import java.util.Arrays;

/** A growable list of ints. */
public final class IntList {
    private int[] values = new int[16];
    private int size;

    public void add(int value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, size * 2);
        }
        values[size++] = value;
    }

    /** Appends {@code count} unspecified values, to be set by the caller, and returns the index of the first. */
    public int extend(int count) {
        int first = size;
        size += count;
        if (size > values.length) {
            values = Arrays.copyOf(values, size * 2);
        }
        return first;
    }

    public int get(int index) {
        return values[index];
    }

    public void set(int index, int value) {
        values[index] = value;
    }

    public int size() {
        return size;
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    public int[] toArray() {
        return Arrays.copyOf(values, size);
    }
}
