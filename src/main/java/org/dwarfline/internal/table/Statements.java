package org.dwarfline.internal.table;

import java.util.function.LongPredicate;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.Numbering;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.line.LineRows;
import org.dwarfline.internal.object.Symbol;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** The first statement of each copy of each line in one unit. */
public final class Statements {
    public final IntList files = new IntList();
    public final IntList lines = new IntList();
    public final LongList addresses = new LongList();

    private final UnitFiles paths;

    /** {@code rows} are the unit's statement rows. {@code owned} leaves out copies that the linker did not keep. */
    Statements(LineRows rows, UnitFiles paths, UnitTable table, LiveCode live, LongPredicate owned) {
        this.paths = paths;
        Numbering places = new Numbering();
        Numbering copies = new Numbering();
        for (int sequence = 0; sequence < rows.sequenceCount(); sequence++) {
            long start = rows.start(sequence);
            if (!live.isLive(start, rows.end(sequence))
                    || !owned.test(start)
                    || (start == 0 && !isLiveAtZero(rows, sequence, table))) {
                continue;
            }
            for (int row = rows.firstRow(sequence); row < rows.endRow(sequence); row++) {
                Text path = paths.path(rows.file(row));
                if (path != null && rows.line(row) > 0 && rows.address(row) != rows.end(sequence)) {
                    long place = places.numberOf(((long) rows.file(row) << 32) | rows.line(row));
                    long holder = holder(table, live, rows.address(row), path, rows.line(row), places);
                    add(copies.numberOf((place << 32) | Integer.toUnsignedLong((int) holder)), rows, row);
                }
            }
        }
    }

    private static boolean isLiveAtZero(LineRows rows, int sequence, UnitTable table) {
        for (int row = rows.firstRow(sequence); row < rows.endRow(sequence); row++) {
            SourceLocation location = table.location(table.rowAt(rows.address(row)));
            if (location != null && location.line() == rows.line(row)) {
                return true;
            }
        }
        return false;
    }

    /** A number for the scope that the line is written in, or below 0 for the symbol if there are no scopes. */
    private static int holder(UnitTable table, LiveCode live, long address, Text path, int line, Numbering numbers) {
        int row = table.rowAt(address);
        if (table.isInFunction(row)) {
            return table.scopeHolding(row, path, line);
        }
        Symbol symbol = live.symbolAt(address);
        return symbol == null ? -1 : -2 - numbers.numberOf(~symbol.start());
    }

    private void add(int copy, LineRows rows, int row) {
        if (copy < addresses.size()) {
            addresses.set(copy, Unsigned.min(addresses.get(copy), rows.address(row)));
        } else {
            files.add(rows.file(row));
            lines.add(rows.line(row));
            addresses.add(rows.address(row));
        }
    }

    public @Nullable Text path(int file) {
        return paths.path(file);
    }
}
