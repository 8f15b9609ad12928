package org.dwarfline.internal.collect;

/** Addresses and sizes use all 64 bits: a kernel's are negative as Java reads them. */
public final class Unsigned {
    private Unsigned() {}

    public static boolean less(long a, long b) {
        return a + Long.MIN_VALUE < b + Long.MIN_VALUE;
    }

    public static long min(long a, long b) {
        return less(a, b) ? a : b;
    }

    public static long max(long a, long b) {
        return less(a, b) ? b : a;
    }

    /** Whether {@code length} bytes at {@code offset} lie within {@code size} bytes. */
    public static boolean fits(long offset, long length, long size) {
        return !less(size, offset) && !less(size - offset, length);
    }

    public static String hex(long value) {
        return "0x" + Long.toHexString(value);
    }

    /** The lower of two addresses, where 0 stands for the end of all addresses. */
    public static long sooner(long a, long b) {
        return min(a - 1, b - 1) + 1;
    }
}
