package org.dwarfline.internal.unwind;

import org.jspecify.annotations.Nullable;

/** Where a process had code. */
public interface CodeMap {
    /** Null if the memory at a run-time address was not executable. */
    @Nullable
    Code at(long address);
}
