package org.dwarfline.internal.concurrent;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Paces what is tried again: a failed search, or a look at whether a file has changed. Two layers may each wait for
 * their turn, and still notice within five seconds. Safe for any number of threads.
 */
public final class Retry {
    public static final long INTERVAL_NANOS = 2_000_000_000L;

    private static final long UNDER_WAY = Long.MAX_VALUE / 2;

    private final AtomicLong due = new AtomicLong(System.nanoTime());

    /** Whether so much time has passed since a {@link System#nanoTime} that what was found then is out of date. */
    public static boolean isDue(long since) {
        return System.nanoTime() - since >= INTERVAL_NANOS;
    }

    /** Runs the attempt if it is due and no other thread is at it, and says whether that succeeded. */
    public boolean attempt(BooleanSupplier attempt) {
        long time = due.get();
        if (System.nanoTime() - time < 0 || !due.compareAndSet(time, time + UNDER_WAY)) {
            return false;
        }
        try {
            return attempt.getAsBoolean();
        } finally {
            postpone();
        }
    }

    public void postpone() {
        due.set(System.nanoTime() + INTERVAL_NANOS);
    }
}
