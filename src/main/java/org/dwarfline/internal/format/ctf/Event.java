package org.dwarfline.internal.format.ctf;

import org.jspecify.annotations.Nullable;

/**
 * One event of a trace. A scope that its metadata does not have is null.
 *
 * @param time nanoseconds from its clock's origin, or {@link #NO_TIME}
 * @param cycles the same as its clock counted it
 * @param weight roughly how many bytes of memory it takes
 */
public record Event(
        Metadata trace,
        EventClass type,
        long time,
        long cycles,
        @Nullable Fields packetContext,
        @Nullable Fields commonContext,
        @Nullable Fields specificContext,
        @Nullable Fields payload,
        long weight) {
    public static final long NO_TIME = Long.MIN_VALUE;
}
