package org.dwarfline.internal.table;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.RadixSort;
import org.dwarfline.internal.collect.RangeMap;
import org.dwarfline.internal.collect.RangePainter;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.line.SequenceStarts;
import org.jspecify.annotations.Nullable;

/**
 * Finds the unit that has a line row for an address outside the ranges that it states. Any address with no debug
 * information comes here, so only one line program is run for it: the one whose sequence starts nearest before it.
 */
final class StrayRows {
    private final List<Unit> units;
    private final BuilderPool pool;
    private final RangeMap nearest;

    StrayRows(List<Unit> units, DebugImage image, BuilderPool pool) {
        this.units = units;
        this.pool = pool;
        LongList[] startsByUnit = new LongList[units.size()];
        Set<Long> programs = new HashSet<>();
        List<Integer> searched = new ArrayList<>();
        for (int i = 0; i < units.size(); i++) {
            if (units.get(i).hasLines() && programs.add(units.get(i).lineProgram)) {
                searched.add(i);
            }
        }
        // Holding a builder keeps the sections open.
        pool.lend(_ -> {
            Parallel.forEach(searched.size(), i -> {
                Unit unit = units.get(searched.get(i));
                startsByUnit[searched.get(i)] = SequenceStarts.of(
                        image.sections,
                        unit.lineProgram,
                        unit.header().encoding().addressSize());
            });
            return startsByUnit;
        });
        LongList starts = new LongList();
        IntList owners = new IntList();
        // Of the units that start a sequence at one address, the first is painted last.
        for (int unit : searched.reversed()) {
            for (int i = 0; i < startsByUnit[unit].size(); i++) {
                long start = startsByUnit[unit].get(i);
                if (start != 0 && image.live.code().contains(start)) {
                    starts.add(start);
                    owners.add(unit);
                }
            }
        }
        RangePainter painter = new RangePainter();
        int[] order = RadixSort.order(starts);
        for (int i = 0; i < order.length; i++) {
            painter.paint(
                    starts.get(order[i]), i + 1 < order.length ? starts.get(order[i + 1]) : -1, owners.get(order[i]));
        }
        nearest = painter.finish();
    }

    @Nullable
    Unit unitAt(long address) {
        int index = nearest.get(address);
        if (index == RangeMap.NONE) {
            return null;
        }
        UnitTable table = pool.table(units.get(index), Detail.LINES);
        return table.location(table.rowAt(address)) == null ? null : units.get(index);
    }

    /** The next address where {@link #unitAt} may change; 0 if there is none. */
    long nextChange(long address) {
        int index = nearest.get(address);
        return Unsigned.sooner(
                nearest.nextStart(address),
                index == RangeMap.NONE
                        ? 0
                        : pool.table(units.get(index), Detail.LINES).nextRowStart(address));
    }
}
