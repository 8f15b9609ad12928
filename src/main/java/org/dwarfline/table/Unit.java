package org.dwarfline.table;

import org.dwarfline.line.RootEntry;
import org.dwarfline.model.Miss;
import org.jspecify.annotations.Nullable;

/** What one table is built from: a unit's entries, its line program, or both. It keeps the table once built. */
final class Unit {
    static final long NO_ROOT = -1;

    /**
     * What the root entry says about the unit's compiler.
     *
     * @param manglesNames whether a function's symbol may say more than its plain name
     * @param definesOutsideTypes whether a method's code is always described outside its class
     */
    record Dialect(boolean manglesNames, boolean definesOutsideTypes) {
        static final Dialect UNKNOWN = new Dialect(true, false);
    }

    final long id;
    final long root;
    final long lineProgram;
    final byte @Nullable [] directory;
    final Dialect dialect;
    /** What every answer from this unit lacks. */
    final @Nullable Miss miss;

    volatile @Nullable UnitTable table;

    Unit(long id, long root, long lineProgram, byte @Nullable [] directory, Dialect dialect, @Nullable Miss miss) {
        this.id = id;
        this.root = root;
        this.lineProgram = lineProgram;
        this.directory = directory;
        this.dialect = dialect;
        this.miss = miss;
    }

    static Unit ofLines(long lineProgram, byte @Nullable [] directory, @Nullable Miss miss) {
        return new Unit(NO_ROOT, NO_ROOT, lineProgram, directory, Dialect.UNKNOWN, miss);
    }

    boolean hasEntries() {
        return root != NO_ROOT;
    }

    boolean hasLines() {
        return lineProgram != RootEntry.NO_PROGRAM;
    }

    /** Its table, if it is built and has what is wanted. */
    @Nullable UnitTable built(boolean withFunctions) {
        UnitTable built = table;
        return built != null && (built.hasFunctions() || !withFunctions) ? built : null;
    }
}
