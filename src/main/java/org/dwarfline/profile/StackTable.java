package org.dwarfline.profile;

import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;

/** Numbers distinct lists of ints 0, 1, 2 and so on, and keeps a few sums for each. */
final class StackTable {
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private final int sumCount;
    private final IntList items = new IntList();
    /** One more than there are stacks. */
    private final IntList starts = new IntList();

    private final IntList hashes = new IntList();
    private final LongList sums = new LongList();
    /** Open addressing. A slot holds a stack's number plus one. */
    private int[] slots = new int[1024];

    StackTable(int sumCount) {
        this.sumCount = sumCount;
        starts.add(0);
    }

    int numberOf(IntList stack) {
        int hash = stack.size();
        for (int i = 0; i < stack.size(); i++) {
            hash = (Integer.rotateLeft(hash, 13) ^ stack.get(i)) * GOLDEN_RATIO;
        }
        hash ^= hash >>> 16;
        int slot = hash & (slots.length - 1);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            if (hashes.get(slots[slot] - 1) == hash && isSame(slots[slot] - 1, stack)) {
                return slots[slot] - 1;
            }
        }
        append(stack, hash);
        slots[slot] = size();
        if (size() * 2 > slots.length) {
            grow();
        }
        return size() - 1;
    }

    private boolean isSame(int number, IntList stack) {
        int start = starts.get(number);
        int same = 0;
        if (depth(number) != stack.size()) {
            return false;
        }
        while (same < stack.size() && items.get(start + same) == stack.get(same)) {
            same++;
        }
        return same == stack.size();
    }

    private void append(IntList stack, int hash) {
        int start = items.extend(stack.size());
        for (int i = 0; i < stack.size(); i++) {
            items.set(start + i, stack.get(i));
        }
        starts.add(items.size());
        hashes.add(hash);
        for (int i = 0; i < sumCount; i++) {
            sums.add(0);
        }
    }

    private void grow() {
        slots = new int[slots.length * 4];
        for (int number = 0; number < size(); number++) {
            int slot = hashes.get(number) & (slots.length - 1);
            while (slots[slot] != 0) {
                slot = (slot + 1) & (slots.length - 1);
            }
            slots[slot] = number + 1;
        }
    }

    int size() {
        return hashes.size();
    }

    int depth(int stack) {
        return starts.get(stack + 1) - starts.get(stack);
    }

    int item(int stack, int index) {
        return items.get(starts.get(stack) + index);
    }

    /** How many items two stacks start with alike. */
    int firstDifference(int one, int other) {
        int limit = Math.min(depth(one), depth(other));
        int first = starts.get(one);
        int second = starts.get(other);
        int same = 0;
        while (same < limit && items.get(first + same) == items.get(second + same)) {
            same++;
        }
        return same;
    }

    void add(int stack, int column, long value) {
        sums.set(stack * sumCount + column, sum(stack, column) + value);
    }

    long sum(int stack, int column) {
        return sums.get(stack * sumCount + column);
    }
}
