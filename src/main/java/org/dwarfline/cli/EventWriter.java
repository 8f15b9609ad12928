package org.dwarfline.cli;

import org.dwarfline.internal.format.ctf.Event;
import org.dwarfline.internal.io.Output;
import org.dwarfline.trace.EventInfo;
import org.jspecify.annotations.Nullable;

/** Formats a trace's events into a buffer. Each thread has its own. */
interface EventWriter {
    /** Makes one that writes to this buffer. */
    interface Factory {
        EventWriter to(Output out);
    }

    /** {@code previousTime} is that of the last event listed before it that has one. */
    void write(Event event, @Nullable EventInfo info, long previousTime);
}
