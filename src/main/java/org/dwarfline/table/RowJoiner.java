package org.dwarfline.table;

import org.dwarfline.line.LineRows;
import org.dwarfline.support.IntList;
import org.dwarfline.support.LongList;
import org.dwarfline.support.RangeMap;
import org.dwarfline.support.SortedAddresses;
import org.dwarfline.support.Unsigned;

/** Merges a unit's line rows and scopes into the rows of a {@link UnitTable}. One instance serves many units. */
final class RowJoiner {
    private final LineRows lines;
    private final LongList starts = new LongList();
    private final IntList rows = new IntList();

    private RangeMap scopes = RangeMap.EMPTY;
    private int nextSegment;
    private int scope;
    private int line;

    RowJoiner(LineRows lines) {
        this.lines = lines;
    }

    /** Joins the line sequence and the innermost scope that each address maps to. */
    void join(RangeMap sequences, RangeMap innermostScopes, UnitFiles files) {
        starts.truncate(0);
        rows.truncate(0);
        scopes = innermostScopes;
        nextSegment = 0;
        scope = UnitTable.NONE;
        line = UnitTable.NONE;
        for (int segment = 0; segment < sequences.segmentCount(); segment++) {
            int sequence = sequences.value(segment);
            if (sequence == RangeMap.NONE) {
                enterLine(sequences.start(segment), UnitTable.NONE, files);
            } else {
                enterSequence(sequence, sequences.start(segment), sequences.start(segment + 1), files);
            }
        }
        enterScopesBefore(-1L, files);
    }

    private void enterSequence(int sequence, long start, long end, UnitFiles files) {
        int row = lines.rowAt(sequence, start);
        for (long address = start; Unsigned.less(address, end); address = lines.address(++row)) {
            enterLine(address, row, files);
        }
    }

    private void enterLine(long address, int row, UnitFiles files) {
        enterScopesBefore(address, files);
        if (nextSegment < scopes.segmentCount() && scopes.start(nextSegment) == address) {
            scope = scopes.value(nextSegment++);
        }
        line = row;
        addRow(address, files);
    }

    private void enterScopesBefore(long address, UnitFiles files) {
        while (nextSegment < scopes.segmentCount() && Unsigned.less(scopes.start(nextSegment), address)) {
            scope = scopes.value(nextSegment);
            addRow(scopes.start(nextSegment++), files);
        }
    }

    private void addRow(long address, UnitFiles files) {
        starts.add(address);
        int at = rows.extend(UnitTable.ROW_SIZE);
        boolean hasLine = line != UnitTable.NONE;
        rows.set(at + UnitTable.FILE, hasLine ? files.use(lines.file(line)) : UnitTable.NONE);
        rows.set(at + UnitTable.LINE, hasLine ? lines.line(line) : 0);
        rows.set(at + UnitTable.COLUMN, hasLine ? lines.column(line) : 0);
        rows.set(at + UnitTable.DISCRIMINATOR, hasLine ? lines.discriminator(line) : 0);
        rows.set(at + UnitTable.SCOPE, scope);
    }

    SortedAddresses starts() {
        return new SortedAddresses(starts);
    }

    int[] rows() {
        return rows.toArray();
    }
}
