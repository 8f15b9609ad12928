package org.dwarfline.internal.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import org.dwarfline.internal.table.UnitTable;
import org.dwarfline.model.AddressRange;

/** A unit's table turned round: from a function to its scopes, and from a scope to its code. Immutable. */
public final class UnitScopes {
    final UnitTable table;

    private final int[] firstRows;
    private final int[] lastRows;
    /** Linked lists of each function's scopes. */
    private final int[] firstScopes;

    private final int[] nextScopes;

    /** {@code owned} leaves out the copies of functions that the linker did not keep. */
    public UnitScopes(UnitTable table, LongPredicate owned) {
        this.table = table;
        firstRows = none(table.scopeCount());
        lastRows = none(table.scopeCount());
        for (int row = 0; row < table.rowCount(); row++) {
            for (int scope = table.scopeOf(row); scope != UnitTable.NONE; scope = table.caller(scope)) {
                firstRows[scope] = firstRows[scope] == UnitTable.NONE ? row : firstRows[scope];
                lastRows[scope] = row;
            }
        }
        firstScopes = none(table.subprogramCount());
        nextScopes = none(table.scopeCount());
        for (int scope = 0; scope < table.scopeCount(); scope++) {
            if (firstRows[scope] != UnitTable.NONE && owned.test(table.rowStart(firstRows[scope]))) {
                nextScopes[scope] = firstScopes[table.subprogramOf(scope)];
                firstScopes[table.subprogramOf(scope)] = scope;
            }
        }
    }

    private static int[] none(int count) {
        int[] values = new int[count];
        Arrays.fill(values, UnitTable.NONE);
        return values;
    }

    int firstScope(int subprogram) {
        return firstScopes[subprogram];
    }

    int nextScope(int scope) {
        return nextScopes[scope];
    }

    /** The scope's code, with the range that it is entered by first. */
    List<AddressRange> ranges(int scope) {
        List<AddressRange> ranges = new ArrayList<>();
        for (int row = firstRows[scope]; row <= lastRows[scope]; row++) {
            int first = row;
            while (row <= lastRows[scope] && isWithin(row, scope)) {
                row++;
            }
            if (row > first) {
                AddressRange range = new AddressRange(table.rowStart(first), table.rowStart(row));
                ranges.add(range.contains(table.scopeStart(scope)) ? 0 : ranges.size(), range);
            }
        }
        return ranges;
    }

    private boolean isWithin(int row, int scope) {
        int each = table.scopeOf(row);
        while (each != UnitTable.NONE && each != scope) {
            each = table.caller(each);
        }
        return each == scope;
    }
}
