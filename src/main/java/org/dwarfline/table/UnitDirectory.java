package org.dwarfline.table;

import java.util.List;
import java.util.Set;
import org.dwarfline.line.LineRows;
import org.dwarfline.support.IntList;
import org.dwarfline.support.LongList;
import org.dwarfline.support.Parallel;
import org.dwarfline.support.RangeMap;
import org.jspecify.annotations.Nullable;

/** Finds the unit that an address belongs to. Immutable. */
final class UnitDirectory {
    private final Unit[] units;
    private final RangeMap owners;
    private final Set<Long> folded;

    /** The claimants are indexes into {@code units}. */
    UnitDirectory(List<Unit> units, Claims claims, BuilderPool pool) {
        this.units = units.toArray(new Unit[0]);
        owners = claims.settle((start, rivals) -> withFunctionAt(start, rivals, units, pool));
        folded = claims.disputed();
    }

    /** For units that state no addresses: runs their line programs to learn them. */
    static UnitDirectory ofLinePrograms(List<Unit> units, LiveCode live, BuilderPool pool) {
        LongList[] sequences = new LongList[units.size()];
        Parallel.forEach(
                units.size(), i -> sequences[i] = pool.lend(builder -> outline(builder.readLines(units.get(i)))));
        Claims claims = new Claims(live);
        for (int unit = 0; unit < sequences.length; unit++) {
            LongList words = sequences[unit];
            for (int i = 0; i < words.size(); i += 3) {
                claims.add(words.get(i), words.get(i + 1), unit, (int) words.get(i + 2));
            }
        }
        return new UnitDirectory(units, claims, pool);
    }

    /** The start, end and first line of each sequence. */
    private static LongList outline(LineRows rows) {
        LongList words = new LongList();
        for (int i = 0; i < rows.sequenceCount(); i++) {
            words.add(rows.start(i));
            words.add(rows.end(i));
            words.add(rows.line(rows.firstRow(i)));
        }
        return words;
    }

    private static int withFunctionAt(long start, IntList rivals, List<Unit> units, BuilderPool pool) {
        boolean isOneUnit = true;
        for (int i = 0; i < rivals.size(); i++) {
            isOneUnit &= rivals.get(i) == rivals.get(0);
        }
        for (int i = 0; i < rivals.size(); i++) {
            Unit unit = units.get(rivals.get(i));
            if (isOneUnit || unit.hasEntries()) {
                UnitTable table = pool.table(unit, Detail.ALL_FUNCTIONS);
                int row = table.rowAt(start);
                if (table.isInFunction(row) || (isOneUnit && table.location(row) != null)) {
                    return i;
                }
            }
        }
        return Claims.Referee.UNDECIDED;
    }

    @Nullable
    Unit unitAt(long address) {
        int index = owners.get(address);
        return index == RangeMap.NONE ? null : units[index];
    }

    /** Whether line sequences of different functions start at this address. */
    boolean isFolded(long start) {
        return folded.contains(start);
    }
}
