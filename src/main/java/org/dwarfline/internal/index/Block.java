package org.dwarfline.internal.index;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.table.UnitTable;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** The saved answers for a run of addresses, read into the same table that a unit's DWARF is built into. Immutable. */
final class Block {
    // A row's first byte.
    static final int NEW_PATH = 1;
    static final int NEW_SCOPE = 2;
    static final int NEW_NOTE = 4;
    static final int HAS_DISCRIMINATOR = 8;
    static final int STEP_SHIFT = 4;
    static final int LONG_STEP = 15;

    private final UnitTable table;
    private final Note[] notesOfRows;

    Block(ByteReader in, long start, Pool<Text> pathPool, Pool<Subprogram> subprogramPool, Pool<Note> notePool)
            throws IOException {
        Text[] paths = fetch(in, pathPool, new Text[Codec.count(in)]);
        Subprogram[] subprograms = fetch(in, subprogramPool, new Subprogram[Codec.count(in)]);
        Note[] notes = fetch(in, notePool, new Note[Codec.count(in)]);
        int scopeCount = Codec.count(in);
        UnitTable.Builder builder = new UnitTable.Builder();
        for (int scope = 0; scope < scopeCount; scope++) {
            readScope(in, builder, scope, start, paths.length, subprograms.length);
        }
        notesOfRows = new Note[Codec.count(in)];
        readRows(in, builder, start, paths.length, scopeCount, notes);
        table = builder.build(subprograms, paths);
        if (notesOfRows.length == 0 || table.rowStart(0) != start) {
            throw in.error("a block that does not start at its key");
        }
    }

    /** The numbers are differences, since neighbours in a block are mostly neighbours in the pool. */
    private static <T> T[] fetch(ByteReader in, Pool<T> pool, T[] values) throws IOException {
        long number = 0;
        for (int i = 0; i < values.length; i++) {
            number += in.sleb();
            values[i] = pool.get(number);
        }
        return values;
    }

    private static int below(ByteReader in, long value, int limit) throws FormatException {
        if (!Unsigned.less(value, limit)) {
            throw in.error("a number out of range");
        }
        return (int) value;
    }

    /** A number that is stored plus one, so that 0 stands for none. */
    private static int optional(ByteReader in, int limit) throws FormatException {
        return below(in, in.uleb(), limit + 1) - 1;
    }

    private static void readScope(
            ByteReader in, UnitTable.Builder table, int scope, long blockStart, int pathCount, int subprogramCount)
            throws FormatException {
        int caller = optional(in, scope);
        long function = in.uleb();
        long start = (function & 1) == 0 ? Frame.NO_ADDRESS : blockStart + in.sleb();
        int path = optional(in, pathCount);
        int line = path == UnitTable.NONE ? 0 : (int) in.uleb();
        int place =
                path == UnitTable.NONE ? table.place(path, 0, 0) : table.place(path, (int) in.uleb(), (int) in.uleb());
        table.addScope(below(in, function >>> 1, subprogramCount), start, caller, place, line);
    }

    private void readRows(
            ByteReader in, UnitTable.Builder table, long start, int pathCount, int scopeCount, Note[] notes)
            throws FormatException {
        long address = start;
        int path = UnitTable.NONE;
        int scope = UnitTable.NONE;
        int note = below(in, 0, notes.length);
        int line = 0;
        for (int row = 0; row < notesOfRows.length; row++) {
            int first = in.u8();
            address += first >>> STEP_SHIFT == LONG_STEP ? in.uleb() : first >>> STEP_SHIFT;
            path = (first & NEW_PATH) == 0 ? path : optional(in, pathCount);
            scope = (first & NEW_SCOPE) == 0 ? scope : optional(in, scopeCount);
            note = (first & NEW_NOTE) == 0 ? note : below(in, in.uleb(), notes.length);
            int column = 0;
            int discriminator = 0;
            if (path != UnitTable.NONE) {
                line += (int) in.sleb();
                column = (int) in.uleb();
                discriminator = (first & HAS_DISCRIMINATOR) == 0 ? 0 : (int) in.uleb();
            }
            table.addRow(address, table.place(path, column, discriminator), line, scope);
            notesOfRows[row] = notes[note];
        }
    }

    Resolution resolve(long address) {
        int row = Math.max(0, table.rowAt(address));
        return new Resolution(
                table.isInFunction(row) ? List.of(table.frames(row)) : List.of(), notesOfRows[row].miss());
    }

    @Nullable
    SourceLocation locate(long address) {
        int row = Math.max(0, table.rowAt(address));
        return notesOfRows[row].isLineRow() ? table.location(row) : null;
    }
}
