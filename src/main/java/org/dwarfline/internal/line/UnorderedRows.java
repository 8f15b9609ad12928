package org.dwarfline.internal.line;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.dwarfline.internal.collect.Unsigned;

/**
 * The rows of a sequence that steps backwards without ending, as BOLT writes one for code that it has moved. They are
 * put in order, and cut into proper sequences. The row before a step has no stated end, so it ends with its function.
 */
final class UnorderedRows {
    private enum Kind {
        /** Sorts first, since another row may start at its address. */
        END,
        ROW,
        BEFORE_STEP
    }

    private record Row(long address, Kind kind, int file, int line, int column, int discriminator) {}

    /** Linkers move discarded code to 0, 1, -1 or -2. */
    private static final int MAX_TOMBSTONE = 1;

    private static final int MIN_TOMBSTONE = -2;

    private final List<Row> rows = new ArrayList<>();

    /** Copies the rows from {@code first} to {@code last}, which marks the end. */
    UnorderedRows(LineRows lines, int first, int last) {
        boolean isDiscarded = false;
        for (int row = first; row <= last; row++) {
            long address = lines.address(row);
            if (address < 0 && address >= MIN_TOMBSTONE) {
                // The step is this address wrapping around, and the rows after it land on other code.
                rows.clear();
                return;
            }
            boolean startsRun = row == first || Unsigned.less(address, lines.address(row - 1));
            isDiscarded = (isDiscarded && !startsRun) || !Unsigned.less(MAX_TOMBSTONE, address);
            if (!isDiscarded && !(row == last && startsRun)) {
                Kind kind = row == last
                        ? Kind.END
                        : Unsigned.less(lines.address(row + 1), address) ? Kind.BEFORE_STEP : Kind.ROW;
                rows.add(new Row(
                        address, kind, lines.file(row), lines.line(row), lines.column(row), lines.discriminator(row)));
            }
        }
        rows.sort(
                Comparator.comparing(Row::address, Long::compareUnsigned).thenComparing(row -> row.kind() != Kind.END));
    }

    /** {@code functionEnd} gives the end of the function at an address. */
    void addTo(LineRows lines, LongUnaryOperator functionEnd) {
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            if (row.kind() == Kind.END) {
                lines.endSequence(row.address());
                continue;
            }
            lines.add(row.address(), row.file(), row.line(), row.column(), row.discriminator(), true);
            boolean isLast = i + 1 == rows.size();
            if (row.kind() == Kind.BEFORE_STEP || isLast) {
                long end = Unsigned.max(row.address() + 1, functionEnd.applyAsLong(row.address()));
                if (isLast || !Unsigned.less(rows.get(i + 1).address(), end)) {
                    lines.endSequence(end);
                }
            }
        }
    }
}
