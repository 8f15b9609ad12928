package org.dwarfline.internal.table;

import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.SortedAddresses;
import org.dwarfline.internal.collect.Unsigned;

/**
 * A table's rows, by ascending address. Immutable.
 *
 * <p>A binary search would wait for memory at each of its last steps. So rows that are close together form a run, which
 * is cut into cells of equal size, and each cell names the row to start reading from.
 */
final class Rows {
    /** Collects rows in their order. One instance serves many tables. */
    static final class Builder {
        private final LongList runStarts = new LongList();
        private final IntList runs = new IntList();
        private final IntList cells = new IntList();
        private final IntList rows = new IntList();
        private long runStart;
        private int lastOffset;
        private int nextCellOffset;

        void clear() {
            runStarts.truncate(0);
            runs.truncate(0);
            cells.truncate(0);
            rows.truncate(0);
        }

        void add(long address, int place, int line, int scope) {
            int at = rows.extend(ROW_SIZE);
            if (at == 0 || Unsigned.less(MAX_GAP, address - runStart - lastOffset) || lastOffset > MAX_RUN_LENGTH) {
                startRun(address, at / ROW_SIZE);
            }
            lastOffset = (int) (address - runStart);
            for (; nextCellOffset < lastOffset; nextCellOffset += 1 << CELL_BITS) {
                cells.add(at - ROW_SIZE);
            }
            rows.set(at + OFFSET, lastOffset);
            rows.set(at + PLACE, place);
            rows.set(at + LINE, line);
            rows.set(at + SCOPE, scope);
        }

        private void startRun(long address, int row) {
            endRun(row - 1);
            runStarts.add(address);
            runs.set(runs.extend(RUN_SIZE) + FIRST_CELL, cells.size());
            runStart = address;
            nextCellOffset = 0;
        }

        private void endRun(int lastRow) {
            if (runs.size() > 0) {
                runs.set(runs.size() - RUN_SIZE + LAST_ROW, lastRow);
                runs.set(runs.size() - RUN_SIZE + LAST_OFFSET, lastOffset);
            }
        }

        Rows build() {
            endRun(rows.size() / ROW_SIZE - 1);
            return new Rows(this);
        }
    }

    private static final int CELL_BITS = 5;

    /** Bounds the cells for each row. */
    private static final int MAX_GAP = 512;

    private static final int MAX_RUN_LENGTH = 1 << 30;

    // A run's fields. Offsets count from its start.
    private static final int FIRST_CELL = 0;
    private static final int LAST_ROW = 1;
    private static final int LAST_OFFSET = 2;
    private static final int RUN_SIZE = 3;

    // A row's fields.
    private static final int OFFSET = 0;
    private static final int PLACE = 1;
    private static final int LINE = 2;
    private static final int SCOPE = 3;
    private static final int ROW_BITS = 2;
    private static final int ROW_SIZE = 1 << ROW_BITS;

    private final long[] runStarts;
    private final int[] runs;

    /** Where, in {@link #rows}, the row starts that covers each cell's first address. */
    private final int[] cells;

    private final int[] rows;

    private Rows(Builder builder) {
        runStarts = builder.runStarts.toArray();
        runs = builder.runs.toArray();
        cells = builder.cells.toArray();
        rows = builder.rows.toArray();
    }

    long footprint() {
        return 8L * runStarts.length + 4L * runs.length + 4L * cells.length + 4L * rows.length;
    }

    int count() {
        return rows.length >> ROW_BITS;
    }

    /** The last row that does not start above the address, or {@link UnitTable#NONE}. */
    int at(long address) {
        if (runStarts.length == 0 || Unsigned.less(address, runStarts[0])) {
            return UnitTable.NONE;
        }
        int run = SortedAddresses.floor(runStarts, 0, runStarts.length, address);
        long offset = address - runStarts[run];
        if (!Unsigned.less(offset, runs[run * RUN_SIZE + LAST_OFFSET])) {
            return runs[run * RUN_SIZE + LAST_ROW];
        }
        int[] fields = rows;
        int at = cells[runs[run * RUN_SIZE + FIRST_CELL] + ((int) offset >> CELL_BITS)];
        while (fields[at + ROW_SIZE + OFFSET] <= offset) {
            at += ROW_SIZE;
        }
        return at >> ROW_BITS;
    }

    boolean startsAt(long address) {
        int row = at(address);
        return row != UnitTable.NONE && start(row) == address;
    }

    long start(int row) {
        int low = 0;
        for (int high = runStarts.length - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (runs[middle * RUN_SIZE + LAST_ROW] < row) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return runStarts[low] + rows[row * ROW_SIZE + OFFSET];
    }

    /** See {@link PackedPlaces}. */
    int place(int row) {
        return rows[row * ROW_SIZE + PLACE];
    }

    int line(int row) {
        return rows[row * ROW_SIZE + LINE];
    }

    int scope(int row) {
        return rows[row * ROW_SIZE + SCOPE];
    }
}
