package org.dwarfline.internal.format.ctf;

import org.dwarfline.internal.io.FormatException;

/** Turns a stream's cycles into nanoseconds from the clock's origin. */
record Clock(long frequency, long originNanos) {
    static final long GIGA = 1_000_000_000;
    static final Clock NANOSECONDS = new Clock(GIGA, 0);

    static Clock of(long frequency, long offsetSeconds, long offsetCycles) throws FormatException {
        if (frequency <= 0) {
            throw new FormatException("a clock has a frequency of " + Long.toUnsignedString(frequency));
        }
        long seconds = offsetSeconds + Math.floorDiv(offsetCycles, frequency);
        return new Clock(frequency, new Clock(frequency, seconds * GIGA).nanos(Math.floorMod(offsetCycles, frequency)));
    }

    /** Through a double, which rounds as babeltrace does, so that the two give the same times. */
    long nanos(long cycles) {
        return originNanos + (frequency == GIGA ? cycles : (long) (1e9 * (double) cycles / (double) frequency));
    }
}
