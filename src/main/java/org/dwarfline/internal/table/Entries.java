package org.dwarfline.internal.table;

import java.io.IOException;
import org.apache.commons.lang3.function.FailableConsumer;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.shim.Handle;
import org.dwarfline.internal.shim.Query;
import org.dwarfline.internal.shim.Records;

/**
 * Where a unit's entries are read from.
 *
 * @param unit the unit's id for this handle
 * @param root the id of its root entry
 * @param fetch puts the entries with these ids in memory, if they are in other units that are on disk
 */
record Entries(
        Handle handle,
        DebugSections sections,
        long unit,
        long root,
        Source source,
        FailableConsumer<long[], IOException> fetch) {
    enum Source {
        /** The binary's sections, with all its units. */
        WHOLE,
        /** The same with a .debug_info that comes and goes, since its units are on disk. */
        FROM_DISK,
        /** A split unit's own sections, which are freed after use. */
        SPLIT
    }

    Entries(Handle handle, DebugSections sections, long unit, long root, Source source) {
        this(handle, sections, unit, root, source, _ -> {});
    }

    boolean isSplit() {
        return source == Source.SPLIT;
    }

    /** Whether a string that libdw points at keeps its address for as long as the binary is open. */
    boolean isLasting(long pointer) {
        return source == Source.WHOLE
                || (source == Source.FROM_DISK
                        && !sections.get(DebugSection.INFO).holds(pointer));
    }

    /** One record for each id, in any unit. */
    Records describe(long[] ids, Query query) throws IOException {
        fetch.accept(ids);
        return handle.describe(ids, query);
    }
}
