package org.dwarfline.internal.format.ctf;

import java.nio.file.Path;
import java.util.Collection;

/** Hears of what is missing from a trace, before it is given the events that follow. */
public interface TraceListener {
    /** The tracer could not keep up. {@code before} is the time by which they were lost, or {@link Event#NO_TIME}. */
    default void lost(long events, long packets, Path file, long before) {}

    /** A part of the trace cannot be read, and the rest goes on. The message names the file and the offset. */
    default void damaged(String message) {}

    /** For either reason, events of these classes may be missing between two times. */
    default void gap(Metadata trace, Collection<EventClass> classes, long from, long to) {}
}
