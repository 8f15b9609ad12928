package org.dwarfline.internal.collect;

/** Ascending addresses, searched with few cache misses. Immutable. */
public final class SortedAddresses {
    private static final int BLOCK = 16;

    private final long[] addresses;
    /** The first address of each block: small enough to stay in the cache, where the addresses do not. */
    private final long[] fences;

    public SortedAddresses(LongList ascending) {
        addresses = ascending.toArray();
        fences = new long[(addresses.length + BLOCK - 1) / BLOCK];
        for (int i = 0; i < fences.length; i++) {
            fences[i] = addresses[i * BLOCK];
        }
    }

    /** The index of the last address that is not above this one, or -1. */
    public int floor(long address) {
        if (fences.length == 0 || Unsigned.less(address, fences[0])) {
            return -1;
        }
        int first = floor(fences, 0, fences.length, address) * BLOCK;
        return floor(addresses, first, Math.min(BLOCK, addresses.length - first), address);
    }

    /** The same within part of an array, whose first value is not above the address. */
    public static int floor(long[] values, int first, int count, long address) {
        long key = address + Long.MIN_VALUE;
        int found = first;
        for (int left = count; left > 1; left -= left >>> 1) {
            int middle = found + (left >>> 1);
            found = values[middle] + Long.MIN_VALUE <= key ? middle : found;
        }
        return found;
    }

    public long get(int index) {
        return addresses[index];
    }

    public int size() {
        return addresses.length;
    }

    /** The first address above this one; 0 if there is none. */
    public long next(long address) {
        int index = floor(address) + 1;
        return index < addresses.length ? addresses[index] : 0;
    }
}
