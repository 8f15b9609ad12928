package org.dwarfline.internal.table;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.dwarfline.internal.concurrent.Retry;
import org.dwarfline.internal.line.RootEntry;
import org.dwarfline.internal.line.UnitHeader;
import org.dwarfline.model.Miss;
import org.jspecify.annotations.Nullable;

/** What one table is built from: a unit's entries, its line program, or both. It keeps the table once built. */
public final class Unit {
    /** Its place among the units of .debug_info. */
    final int number;

    private final @Nullable UnitHeader header;

    /** Where the addresses that it refers to by number start in .debug_addr. */
    final long addressesBase;

    final long lineProgram;
    final byte @Nullable [] directory;
    /** False for C, Go and assembly: their types hold no functions, and a symbol says no more than a plain name. */
    public final boolean mayHaveClasses;
    /** Set if its entries are in a split unit. */
    final @Nullable Skeleton skeleton;
    /** What every answer from this unit lacks. */
    final @Nullable Miss miss;

    /** Whether its root has address ranges. */
    volatile boolean statesAddresses;

    volatile @Nullable UnitTable table;

    private record Failure(UncheckedIOException cause, long time) {}

    private volatile @Nullable Failure failure;

    Unit(
            int number,
            @Nullable UnitHeader header,
            long lineProgram,
            byte @Nullable [] directory,
            boolean mayHaveClasses,
            long addressesBase,
            @Nullable Skeleton skeleton,
            @Nullable Miss miss) {
        this.number = number;
        this.header = header;
        this.addressesBase = addressesBase;
        this.lineProgram = lineProgram;
        this.directory = directory;
        this.mayHaveClasses = mayHaveClasses;
        this.skeleton = skeleton;
        this.miss = miss;
    }

    static Unit ofLines(long lineProgram, byte @Nullable [] directory, @Nullable Miss miss) {
        return new Unit(0, null, lineProgram, directory, false, 0, null, miss);
    }

    /** Unlike damage, a failure to read may pass. It is kept for a moment, so that not every address tries again. */
    UncheckedIOException noteFailure(IOException cause) {
        UncheckedIOException named = new UncheckedIOException("the unit cannot be read: " + cause.getMessage(), cause);
        failure = new Failure(named, System.nanoTime());
        return named;
    }

    void requireNoRecentFailure() {
        if (failure instanceof Failure known && !Retry.isDue(known.time)) {
            throw known.cause;
        }
    }

    boolean hasEntries() {
        return header != null;
    }

    /** Only for a unit that has entries. */
    UnitHeader header() {
        return Objects.requireNonNull(header);
    }

    boolean hasLines() {
        return lineProgram != RootEntry.NO_PROGRAM;
    }

    /** Its table, if it is built for every address and has what is wanted. */
    @Nullable
    UnitTable built(Detail wanted) {
        UnitTable built = table;
        return built != null && built.detail().covers(wanted) && !built.isSparse() ? built : null;
    }
}
