package org.dwarfline.internal.table;

import org.dwarfline.internal.collect.RangeMap;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.line.LineRows;
import org.jspecify.annotations.Nullable;

/** Merges a unit's line rows and scopes into the rows of a {@link UnitTable}. */
final class RowJoiner {
    private final LineRows lines;
    private final UnitFiles files;
    private final RangeMap scopes;
    private final int[] scopeNumbers;
    private final UnitTable.Builder table;
    private int nextSegment;

    /** Where that segment starts; the highest address if there is none. */
    private long nextSegmentStart;

    private int scope = UnitTable.NONE;
    private int place = PackedPlaces.NOWHERE;
    private int line;

    /** {@code scopeNumbers} gives the table's number for each value of {@code innermostScopes}. */
    RowJoiner(LineRows lines, UnitFiles files, RangeMap innermostScopes, int[] scopeNumbers, UnitTable.Builder table) {
        this.lines = lines;
        this.files = files;
        this.scopes = innermostScopes;
        this.scopeNumbers = scopeNumbers;
        this.table = table;
        nextSegmentStart = scopes.segmentCount() == 0 ? -1 : scopes.start(0);
    }

    /** Joins the line sequence and the innermost scope that each address, or each of only some, maps to. Call it once. */
    void join(RangeMap sequences, Demand.@Nullable Share only) {
        if (only == null) {
            joinAll(sequences);
            return;
        }
        for (int i = 0; i < only.addresses().size(); i++) {
            joinAt(only.addresses().get(i), sequences);
        }
    }

    private void joinAt(long address, RangeMap sequences) {
        int sequence = sequences.get(address);
        int value = scopes.get(address);
        int number = value == RangeMap.NONE ? UnitTable.NONE : scopeNumbers[value];
        if (sequence == RangeMap.NONE) {
            table.addRow(address, PackedPlaces.NOWHERE, 0, number);
        } else {
            int row = lines.rowAt(sequence, address);
            table.addRow(address, placeOf(row), lines.line(row), number);
        }
    }

    private int placeOf(int row) {
        return table.place(files.use(lines.file(row)), lines.column(row), lines.discriminator(row));
    }

    private void joinAll(RangeMap sequences) {
        for (int segment = 0; segment < sequences.segmentCount(); segment++) {
            int sequence = sequences.value(segment);
            if (sequence == RangeMap.NONE) {
                enterLine(sequences.start(segment), PackedPlaces.NOWHERE, 0);
            } else {
                enterSequence(sequence, sequences.start(segment), sequences.start(segment + 1));
            }
        }
        enterScopesBefore(-1L);
    }

    private void enterSequence(int sequence, long start, long end) {
        int row = lines.rowAt(sequence, start);
        for (long address = start; Unsigned.less(address, end); address = lines.address(++row)) {
            enterLine(address, placeOf(row), lines.line(row));
        }
    }

    private void enterLine(long address, int newPlace, int newLine) {
        if (!Unsigned.less(address, nextSegmentStart)) {
            enterScopesBefore(address);
            if (nextSegmentStart == address && nextSegment < scopes.segmentCount()) {
                enterNextScope();
            }
        }
        place = newPlace;
        line = newLine;
        table.addRow(address, newPlace, newLine, scope);
    }

    private void enterScopesBefore(long address) {
        while (Unsigned.less(nextSegmentStart, address)) {
            long start = nextSegmentStart;
            enterNextScope();
            table.addRow(start, place, line, scope);
        }
    }

    private void enterNextScope() {
        int value = scopes.value(nextSegment++);
        scope = value == RangeMap.NONE ? UnitTable.NONE : scopeNumbers[value];
        nextSegmentStart = nextSegment < scopes.segmentCount() ? scopes.start(nextSegment) : -1;
    }
}
