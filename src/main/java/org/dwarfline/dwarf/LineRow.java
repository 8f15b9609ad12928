package org.dwarfline.dwarf;

import org.jspecify.annotations.Nullable;

/**
 * A row of a unit's line table.
 *
 * @param file the full path; null if the row names a file that the table does not have
 * @param isStatement whether the compiler recommends it for a breakpoint
 * @param endsSequence whether it only marks the first address after a run of code
 */
public record LineRow(
        long address,
        @Nullable String file,
        int line,
        int column,
        int discriminator,
        boolean isStatement,
        boolean endsSequence) {}
