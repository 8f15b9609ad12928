package org.dwarfline.internal.collect;

import java.util.Arrays;

/** A stable sort by unsigned keys. It is linear, and small enough to be compiled soon after the JVM starts. */
public final class RadixSort {
    private static final int DIGIT_BITS = 8;
    private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

    private RadixSort() {}

    /** The indexes of {@code keys}, in the order of their keys. */
    public static int[] order(LongList keys) {
        int[] indexes = new int[keys.size()];
        for (int i = 0; i < indexes.length; i++) {
            indexes[i] = i;
        }
        return reorder(indexes, keys);
    }

    /** Sorts indexes into {@code keys} by their keys. The given array is used as scratch space. */
    public static int[] reorder(int[] indexes, LongList keys) {
        long varyingBits = varyingBits(keys);
        int[] from = indexes;
        int[] to = new int[indexes.length];
        int[] positions = new int[DIGIT_MASK + 1];
        for (int shift = 0; shift < Long.SIZE; shift += DIGIT_BITS) {
            if ((varyingBits >>> shift & DIGIT_MASK) != 0) {
                findFirstPositions(keys, shift, positions);
                distribute(keys, shift, positions, from, to);
                int[] sorted = to;
                to = from;
                from = sorted;
            }
        }
        return from;
    }

    private static long varyingBits(LongList keys) {
        long bits = 0;
        for (int i = 1; i < keys.size(); i++) {
            bits |= keys.get(i) ^ keys.get(0);
        }
        return bits;
    }

    private static void findFirstPositions(LongList keys, int shift, int[] positions) {
        Arrays.fill(positions, 0);
        for (int i = 0; i < keys.size(); i++) {
            positions[(int) (keys.get(i) >>> shift) & DIGIT_MASK]++;
        }
        int position = 0;
        for (int digit = 0; digit <= DIGIT_MASK; digit++) {
            int count = positions[digit];
            positions[digit] = position;
            position += count;
        }
    }

    private static void distribute(LongList keys, int shift, int[] positions, int[] from, int[] to) {
        for (int index : from) {
            to[positions[(int) (keys.get(index) >>> shift) & DIGIT_MASK]++] = index;
        }
    }
}
