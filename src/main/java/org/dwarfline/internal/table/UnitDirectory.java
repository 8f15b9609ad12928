package org.dwarfline.internal.table;

import java.util.List;
import java.util.Set;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.RangeMap;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.internal.concurrent.Parallel;
import org.jspecify.annotations.Nullable;

/** Finds the unit that an address belongs to. Safe for any number of threads. */
final class UnitDirectory {
    private final Unit[] units;
    private final RangeMap owners;
    private final Lazy<RangeMap> outerClaimants;
    private final Set<Long> folded;

    /** The claimants are indexes into {@code units}. */
    UnitDirectory(List<Unit> units, RangeOwnership claims, BuilderPool pool) {
        this.units = units.toArray(new Unit[0]);
        owners = claims.settle((start, rivals) -> referee(start, rivals, units, pool));
        outerClaimants = new Lazy<>(claims::outermost);
        folded = claims.disputed();
    }

    /** Runs the units' line programs to learn their addresses. */
    static UnitDirectory ofLinePrograms(List<Unit> units, LiveCode live, BuilderPool pool) {
        Sequences[] sequences = new Sequences[units.size()];
        Parallel.forEach(units.size(), i -> sequences[i] = pool.lend(builder -> builder.readSequences(units.get(i))));
        RangeOwnership claims = new RangeOwnership(live);
        for (int unit = 0; unit < sequences.length; unit++) {
            sequences[unit].claimAllFor(unit, claims);
        }
        return new UnitDirectory(units, claims, pool);
    }

    /** At 0, the one unit whose table has a function there wins, or else the one that has a line. */
    private static int referee(long start, IntList rivals, List<Unit> units, BuilderPool pool) {
        int withFunction = RangeOwnership.Referee.UNDECIDED;
        int withLine = RangeOwnership.Referee.UNDECIDED;
        for (int i = 0; start == 0 && i < rivals.size(); i++) {
            UnitTable table = pool.table(units.get(rivals.get(i)), Detail.ALL_FUNCTIONS);
            int row = table.rowAt(start);
            withFunction = table.isInFunction(row) ? sole(withFunction, i, rivals) : withFunction;
            withLine = table.location(row) != null ? sole(withLine, i, rivals) : withLine;
        }
        return withFunction != RangeOwnership.Referee.UNDECIDED
                ? withFunction
                : withLine >= 0 ? withLine : RangeOwnership.Referee.UNDECIDED;
    }

    private static int sole(int earlier, int next, IntList rivals) {
        boolean isOnly = earlier == RangeOwnership.Referee.UNDECIDED
                || (earlier >= 0 && rivals.get(earlier) == rivals.get(next));
        return isOnly ? next : RangeOwnership.Referee.NOBODY;
    }

    @Nullable
    Unit unitAt(long address) {
        return unit(owners.get(address));
    }

    /** Where claims overlap, the unit whose claim starts first. It is asked when the owner turns out to know nothing. */
    @Nullable
    Unit outerUnitAt(long address) {
        return unit(outerClaimants.get().get(address));
    }

    private @Nullable Unit unit(int index) {
        return index == RangeMap.NONE ? null : units[index];
    }

    /** Whether line sequences of different functions start at this address. */
    boolean isFolded(long start) {
        return folded.contains(start);
    }

    /** The next address where either claimant may change; 0 if there is none. */
    long nextChange(long address) {
        return Unsigned.sooner(owners.nextStart(address), outerClaimants.get().nextStart(address));
    }

    List<Unit> units() {
        return List.of(units);
    }
}
