package org.dwarfline.internal.format.ctf;

import java.nio.file.Path;

/** Hears of what is missing from a trace. */
public interface TraceListener {
    /**
     * The tracer could not keep up.
     *
     * @param what "events" or "packets"
     * @param before the time by which they were lost, or {@link Event#NO_TIME}
     */
    default void lost(long count, String what, Path file, long before) {}

    /** A part of the trace cannot be read, and the rest goes on. The message names the file and the offset. */
    default void damaged(String message) {}
}
