package org.dwarfline.internal.collect;

import java.util.Arrays;

/** Numbers distinct longs 0, 1, 2 and so on, in the order they are first seen. */
public final class Numbering {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final int INITIAL_SLOTS = 1024;

    private final LongList keys = new LongList();
    /** Open addressing. A slot holds a key's number plus one. */
    private int[] slots = new int[INITIAL_SLOTS];

    public int numberOf(long key) {
        int slot = slotOf(key);
        if (slots[slot] != 0) {
            return slots[slot] - 1;
        }
        keys.add(key);
        slots[slot] = keys.size();
        if (keys.size() * 2 > slots.length) {
            grow();
        }
        return keys.size() - 1;
    }

    public long key(int number) {
        return keys.get(number);
    }

    public int size() {
        return keys.size();
    }

    public void clear() {
        if (slots.length > INITIAL_SLOTS && keys.size() * 16 < slots.length) {
            // One huge use must not make every later one pay for wiping its slots.
            slots = new int[INITIAL_SLOTS];
        } else {
            Arrays.fill(slots, 0);
        }
        keys.truncate(0);
    }

    private int slotOf(long key) {
        int mask = slots.length - 1;
        int slot = (int) ((key * GOLDEN_RATIO) >>> 33) & mask;
        while (slots[slot] != 0 && keys.get(slots[slot] - 1) != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        slots = new int[slots.length * 4];
        for (int number = 0; number < keys.size(); number++) {
            slots[slotOf(keys.get(number))] = number + 1;
        }
    }

    /** The number of a key that has one; else -1. */
    public int find(long key) {
        return slots[slotOf(key)] - 1;
    }
}
