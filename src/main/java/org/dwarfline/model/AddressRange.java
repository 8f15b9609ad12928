package org.dwarfline.model;

import org.dwarfline.internal.collect.Unsigned;

/** The addresses from {@code start} up to, but not including, {@code end}. Both are unsigned. */
public record AddressRange(long start, long end) {
    public static AddressRange ofSize(long start, long size) {
        return new AddressRange(start, start + size);
    }

    public boolean contains(long address) {
        return !Unsigned.less(address, start) && Unsigned.less(address, end);
    }

    @Override
    public String toString() {
        return "[" + Unsigned.hex(start) + ", " + Unsigned.hex(end) + ")";
    }
}
