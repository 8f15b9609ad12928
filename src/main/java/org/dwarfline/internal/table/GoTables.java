package org.dwarfline.internal.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongPredicate;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.GoTable;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** A look-up table for each function of a Go program, built on first use. Safe for any number of threads. */
public final class GoTables {
    /** With the names that it is the first to use. */
    private static final int SCOPE_SIZE = 100;

    private final GoTable go;
    private final AtomicLong footprint;
    private final AtomicReferenceArray<@Nullable UnitTable> tables;

    public GoTables(GoTable go, AtomicLong footprint) {
        this.go = go;
        this.footprint = footprint;
        tables = new AtomicReferenceArray<>(go.functionCount());
    }

    /** Null outside Go's code. A damaged function's table has no rows, and a miss. */
    public @Nullable UnitTable tableAt(long address) {
        int number = go.functionAt(address);
        return number < 0 ? null : table(number);
    }

    /** Racing threads build equal tables. */
    private UnitTable table(int number) {
        UnitTable table = tables.get(number);
        if (table == null) {
            table = build(number);
            footprint.addAndGet(table.footprint() + (long) SCOPE_SIZE * table.scopeCount());
            tables.set(number, table);
        }
        return table;
    }

    private UnitTable build(int number) {
        try {
            return new GoTableBuilder(go, number).build();
        } catch (FormatException e) {
            Miss miss = new Miss(Miss.Reason.DAMAGED_UNIT, String.valueOf(e.getMessage()));
            return new UnitTable.Builder()
                    .build(
                            new Subprogram[0],
                            new Text[0],
                            new UnitTable.Notes(Detail.ALL_FUNCTIONS, false, Set.of(), miss));
        }
    }

    /** The next address where the answer may differ; 0 if there is none. */
    public long nextChange(long address) {
        UnitTable table = tableAt(address);
        return Unsigned.sooner(go.nextStart(address), table == null ? 0 : table.nextRowStart(address));
    }

    /** The tables of the functions that start at a wanted address, in their order. */
    public List<UnitTable> all(LongPredicate isWanted) {
        List<UnitTable> all = new ArrayList<>();
        for (int number = 0; number < tables.length(); number++) {
            if (isWanted.test(go.start(number))) {
                all.add(table(number));
            }
        }
        return all;
    }
}
