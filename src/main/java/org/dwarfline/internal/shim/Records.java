package org.dwarfline.internal.shim;

import com.sun.jna.Pointer;

/** A cursor over a copy of the result of a bulk call. It is reused for the next one. */
public final class Records {
    private static final int UNIT = 1;
    private static final int TAG = 2;
    private static final int DEPTH = 3;
    private static final int KINDS = 4;
    private static final int RANGE_COUNT = 5;
    private static final int SHALLOWEST = 6;
    private static final int VALUES = 7;

    private long[] words = new long[0];
    private int size;
    private int rangesOffset;
    private int current;
    private int following;

    void load(long pointer, int count, Query query) {
        if (count > words.length) {
            words = new long[count + count / 2];
        }
        if (count > 0) {
            new Pointer(pointer).read(0, words, 0, count);
        }
        size = count;
        rangesOffset = VALUES + query.attributeCount;
        following = 0;
    }

    /** Moves to the next record; false after the last. */
    public boolean next() {
        if (following >= size) {
            return false;
        }
        current = following;
        following = current + rangesOffset + 2 * rangeCount();
        return true;
    }

    public long id() {
        return words[current];
    }

    /** The id of the unit that holds the entry. */
    public long unit() {
        return words[current + UNIT];
    }

    /** 0 for an entry that could not be read. */
    public int tag() {
        return (int) words[current + TAG];
    }

    public int depth() {
        return (int) words[current + DEPTH];
    }

    /** No earlier record at this depth or deeper encloses the entry. */
    public int shallowest() {
        return (int) words[current + SHALLOWEST];
    }

    /** The {@link ValueKind} of the query's attribute number {@code slot}. */
    public int kind(int slot) {
        return ((int) (words[current + KINDS] >>> (4 * slot)) & 15) - 1;
    }

    /** The attribute's value if it is of that kind. */
    public long value(int slot, int kind, long otherwise) {
        return kind(slot) == kind ? words[current + VALUES + slot] : otherwise;
    }

    /** The attribute's value if it is a constant, signed or not. */
    public long number(int slot, long otherwise) {
        int kind = kind(slot);
        return kind == ValueKind.UNSIGNED || kind == ValueKind.SIGNED ? words[current + VALUES + slot] : otherwise;
    }

    public int rangeCount() {
        return (int) words[current + RANGE_COUNT];
    }

    public long rangeStart(int range) {
        return words[current + rangesOffset + 2 * range];
    }

    public long rangeEnd(int range) {
        return words[current + rangesOffset + 2 * range + 1];
    }
}
