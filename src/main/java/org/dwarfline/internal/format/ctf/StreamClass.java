package org.dwarfline.internal.format.ctf;

import java.util.Map;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** What the streams of one channel have in common. Its events are added while the metadata is read. */
public record StreamClass(
        @Nullable StructClass packetContext,
        @Nullable StructClass eventHeader,
        @Nullable StructClass commonContext,
        @Nullable Clock clock,
        Map<Long, EventClass> events) {
    void add(long id, EventClass event) throws FormatException {
        if (events.put(id, event) != null) {
            throw new FormatException("two events of a stream have the id " + id);
        }
    }
}
