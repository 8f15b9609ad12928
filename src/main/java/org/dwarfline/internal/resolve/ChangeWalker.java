package org.dwarfline.internal.resolve;

import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.table.DebugTables;
import org.dwarfline.internal.table.Detail;
import org.dwarfline.internal.table.GoTables;
import org.dwarfline.internal.table.LiveCode;
import org.dwarfline.internal.table.Unit;
import org.dwarfline.internal.table.UnitTable;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.jspecify.annotations.Nullable;

/** Goes through a binary's answers in the order of their addresses. Safe for any number of threads. */
public final class ChangeWalker {
    /** Is told of each address where the answer may change, in order. */
    public interface Listener {
        /**
         * Returns a handle on the answer's frames, which is never 0.
         *
         * @param isLineRow whether {@link DwarfResolver#locate} has the answer's location too
         */
        long answer(long address, Resolution answer, boolean isLineRow);

        /**
         * The answer has the miss of the last one, and these frames but for the innermost location. Returns false to be
         * given the whole answer instead.
         */
        boolean moved(long address, long frames, SourceLocation location);
    }

    /** Optimized code goes back and forth among a few inlined calls. */
    private static final int RECENT_SCOPES = 32;

    private final DwarfResolver resolver;
    private final LiveCode live;
    private final @Nullable DebugTables tables;
    private final @Nullable GoTables go;

    ChangeWalker(DwarfResolver resolver, LiveCode live, @Nullable DebugTables tables, @Nullable GoTables go) {
        this.go = go;
        this.resolver = resolver;
        this.live = live;
        this.tables = tables;
    }

    /** Goes through the addresses from {@code start} up to {@code end}, where 0 is the end of all. */
    public void forEachChange(long start, long end, Listener changes) {
        long address = start;
        do {
            long boundary = Unsigned.sooner(
                    end,
                    Unsigned.sooner(
                            live.code().nextChange(address),
                            live.symbols().get().nextChange(address)));
            long next = tables == null
                    ? address
                    : walkRows(tables, address, Unsigned.sooner(boundary, tables.nextOwner(address)), changes);
            if (next == address) {
                Resolution answer = resolver.resolve(address);
                SourceLocation location = answer.location();
                changes.answer(
                        address, answer, location == null || location.line() != 0 || resolver.locate(address) != null);
                next = tables == null ? boundary : Unsigned.sooner(boundary, tables.nextChange(address));
                next = go == null ? next : Unsigned.sooner(next, go.nextChange(address));
            }
            address = next;
        } while (address != end);
    }

    /**
     * The shortcut for nearly all code: while one unit and one symbol hold, and rows have a function and a location, it
     * steps through them and does not search for each. Returns the first address that it has not told of.
     */
    private long walkRows(DebugTables tables, long start, long limit, Listener changes) {
        Unit unit = tables.unitAt(start);
        if (unit == null) {
            return start;
        }
        UnitTable table = tables.table(unit, Detail.ALL_FUNCTIONS);
        long address = start;
        int[] scopes = new int[RECENT_SCOPES];
        long[] frames = new long[RECENT_SCOPES];
        for (int row = table.rowAt(start); table.isInFunction(row) && row + 1 < table.rowCount(); row++) {
            SourceLocation location = table.location(row);
            if (location == null) {
                break;
            }
            int scope = table.scopeOf(row);
            int slot = scope & (RECENT_SCOPES - 1);
            if (frames[slot] == 0 || scopes[slot] != scope || !changes.moved(address, frames[slot], location)) {
                scopes[slot] = scope;
                frames[slot] = changes.answer(address, resolver.fromFunction(unit, table, row, address), true);
            }
            address = Unsigned.sooner(limit, table.rowStart(row + 1));
            if (address == limit) {
                break;
            }
        }
        return address;
    }
}
