package org.dwarfline.table;

import org.dwarfline.line.RootEntry;
import org.dwarfline.model.Miss;
import org.jspecify.annotations.Nullable;

/** What one table is built from: a unit's entries, its line program, or both. It keeps the table once built. */
final class Unit {
    static final long NO_ROOT = -1;

    /** The size of the unit's addresses, and where those that it refers to by number start in .debug_addr. */
    record Addressing(int size, long base) {}

    final long id;
    final Addressing addressing;
    final long root;
    final long lineProgram;
    final byte @Nullable [] directory;
    /** Whether a function's symbol may say more than its plain name. */
    final boolean manglesNames;
    /** Set if its entries are in a split unit. */
    final @Nullable Skeleton skeleton;
    /** What every answer from this unit lacks. */
    final @Nullable Miss miss;

    volatile @Nullable UnitTable table;

    Unit(
            long id,
            long root,
            long lineProgram,
            byte @Nullable [] directory,
            boolean manglesNames,
            Addressing addressing,
            @Nullable Skeleton skeleton,
            @Nullable Miss miss) {
        this.id = id;
        this.addressing = addressing;
        this.root = root;
        this.lineProgram = lineProgram;
        this.directory = directory;
        this.manglesNames = manglesNames;
        this.skeleton = skeleton;
        this.miss = miss;
    }

    static Unit ofLines(long lineProgram, byte @Nullable [] directory, @Nullable Miss miss) {
        return new Unit(NO_ROOT, NO_ROOT, lineProgram, directory, false, new Addressing(0, 0), null, miss);
    }

    boolean hasEntries() {
        return root != NO_ROOT;
    }

    boolean hasLines() {
        return lineProgram != RootEntry.NO_PROGRAM;
    }

    /** Its table, if it is built and has what is wanted. */
    @Nullable
    UnitTable built(Detail wanted) {
        UnitTable built = table;
        return built != null && built.detail().covers(wanted) ? built : null;
    }
}
