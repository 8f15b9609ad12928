package org.dwarfline.internal.format.ctf;

import org.dwarfline.internal.collect.LongList;

/** A set of integers, as ranges that include both ends. */
final class Ranges {
    private final LongList bounds = new LongList();

    void add(long lowest, long highest) {
        bounds.add(lowest);
        bounds.add(highest);
    }

    boolean contains(long value, boolean isSigned) {
        long flip = isSigned ? 0 : Long.MIN_VALUE;
        for (int i = 0; i < bounds.size(); i += 2) {
            if ((bounds.get(i) ^ flip) <= (value ^ flip) && (value ^ flip) <= (bounds.get(i + 1) ^ flip)) {
                return true;
            }
        }
        return false;
    }
}
