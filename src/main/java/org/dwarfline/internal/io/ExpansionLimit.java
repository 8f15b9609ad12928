package org.dwarfline.internal.io;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds what is made from some bytes. Any number of records may point at one long string or one large table, so a small
 * file could otherwise fill the heap. Safe for any number of threads.
 */
public final class ExpansionLimit {
    private static final long MIN_SIZE = 8 << 20;
    private static final int PER_BYTE = 64;

    private final AtomicLong left = new AtomicLong(MIN_SIZE);

    public ExpansionLimit(long sourceSize) {
        addSource(sourceSize);
    }

    public void addSource(long size) {
        left.addAndGet(PER_BYTE * size);
    }

    /** Counts what has already been made. */
    public void charge(long bytes) {
        left.addAndGet(-bytes);
    }

    public void spend(long bytes) throws FormatException {
        charge(bytes);
        requireLeft();
    }

    public void requireLeft() throws FormatException {
        if (left.get() < 0) {
            throw new FormatException("its names and tables exceed the limit of " + PER_BYTE + " times their source");
        }
    }
}
