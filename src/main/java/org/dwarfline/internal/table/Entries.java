package org.dwarfline.internal.table;

import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.shim.Handle;

/**
 * Where a unit's entries are read from.
 *
 * @param unit the unit's id for this handle
 * @param root the id of its root entry
 */
record Entries(Handle handle, DebugSections sections, long unit, long root, Source source) {
    enum Source {
        /** The binary's sections, with all its units. */
        WHOLE,

        /** The same with only this unit, in memory that the next one takes over. */
        ALONE,

        /** A split unit's own sections, which are freed after use. */
        SPLIT
    }

    boolean isSplit() {
        return source == Source.SPLIT;
    }

    /** Whether a string that libdw points at keeps its address for as long as the binary is open. */
    boolean isLasting(long pointer) {
        return source == Source.WHOLE
                || (source == Source.ALONE && !sections.get(DebugSection.INFO).holds(pointer));
    }
}
