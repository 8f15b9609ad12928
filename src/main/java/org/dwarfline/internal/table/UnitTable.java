package org.dwarfline.internal.table;

import java.util.Set;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/**
 * One unit's answers, flat and immutable. A row covers the addresses up to the next row and gives a location and an
 * innermost scope. A scope gives its function, the location of its call, and its caller's scope.
 */
public final class UnitTable {
    public static final int NONE = -1;

    /** Collects rows by ascending address, and scopes by number. One instance serves many tables. */
    public static final class Builder {
        private final Rows.Builder rows = new Rows.Builder();
        private final IntList scopes = new IntList();
        private final IntList widePlaces = new IntList();

        void clear() {
            rows.clear();
            scopes.truncate(0);
            widePlaces.truncate(0);
        }

        /** All of a location but its line. The file is a number, or {@link #NONE}. */
        public int place(int file, int column, int discriminator) {
            return PackedPlaces.pack(file, column, discriminator, widePlaces);
        }

        public void addRow(long address, int place, int line, int scope) {
            rows.add(address, place, line, scope);
        }

        public void addScope(int subprogram, long start, int caller, int callPlace, int callLine) {
            int at = scopes.extend(SCOPE_SIZE);
            scopes.set(at + SUBPROGRAM, subprogram);
            scopes.set(at + START_HIGH, (int) (start >>> 32));
            scopes.set(at + START_LOW, (int) start);
            scopes.set(at + CALLER, caller);
            scopes.set(at + CALL_PLACE, callPlace);
            scopes.set(at + CALL_LINE, callLine);
        }

        UnitTable build(Subprogram[] subprograms, @Nullable Text[] files, Notes notes) {
            return new UnitTable(this, subprograms, files, notes);
        }

        /** For an index, which keeps its misses itself. */
        public UnitTable build(Subprogram[] subprograms, Text[] files) {
            return build(subprograms, files, new Notes(Detail.ALL_FUNCTIONS, false, Set.of(), null));
        }
    }

    /**
     * What holds for the whole table.
     *
     * @param isSparse whether it was built for just some addresses, each of which starts a row
     * @param folded where several functions' line sequences start at once
     */
    record Notes(
            Detail detail,
            boolean isSparse,
            Set<Long> folded,
            @Nullable Miss miss) {}

    // A scope's fields.
    private static final int SUBPROGRAM = 0;
    private static final int START_HIGH = 1;
    private static final int START_LOW = 2;
    private static final int CALLER = 3;
    private static final int CALL_PLACE = 4;
    private static final int CALL_LINE = 5;
    private static final int SCOPE_SIZE = 6;

    private final Rows rows;
    private final int[] scopes;
    private final int[] widePlaces;
    private final Subprogram[] subprograms;
    private final @Nullable Text[] files;
    private final Notes notes;

    private UnitTable(Builder builder, Subprogram[] subprograms, @Nullable Text[] files, Notes notes) {
        rows = builder.rows.build();
        scopes = builder.scopes.toArray();
        widePlaces = builder.widePlaces.toArray();
        this.subprograms = subprograms;
        this.files = files;
        this.notes = notes;
    }

    /** Its bytes, without the functions, which tables share. */
    public long footprint() {
        return 256 + rows.footprint() + 4L * (scopes.length + widePlaces.length + subprograms.length + files.length);
    }

    Detail detail() {
        return notes.detail;
    }

    boolean isSparse() {
        return notes.isSparse;
    }

    /** Whether it can answer for an address. */
    boolean has(long address) {
        return !notes.isSparse || rows.startsAt(address);
    }

    boolean isInFunctions(LongList addresses) {
        for (int i = 0; i < addresses.size(); i++) {
            if (!isInFunction(rowAt(addresses.get(i)))) {
                return false;
            }
        }
        return true;
    }

    boolean isFolded(long start) {
        return notes.folded.contains(start);
    }

    public @Nullable Miss miss() {
        return notes.miss;
    }

    /** The row that covers an address, or {@link #NONE}. */
    public int rowAt(long address) {
        return rows.at(address);
    }

    public @Nullable SourceLocation location(int row) {
        return row == NONE ? null : PackedPlaces.unpack(rows.place(row), rows.line(row), widePlaces, files);
    }

    public boolean isInFunction(int row) {
        return row != NONE && rows.scope(row) != NONE;
    }

    /** The frames of a row that is in a function, innermost first. */
    public Frame[] frames(int row) {
        int count = 0;
        for (int scope = rows.scope(row); scope != NONE; scope = caller(scope)) {
            count++;
        }
        Frame[] frames = new Frame[count];
        SourceLocation location = location(row);
        for (int i = 0, scope = rows.scope(row); i < count; i++, scope = caller(scope)) {
            boolean isInlined = i + 1 < count;
            frames[i] = new Frame(subprograms[subprogramOf(scope)], location, isInlined, scopeStart(scope));
            location = isInlined ? call(scope) : null;
        }
        return frames;
    }

    /** Where a scope is called from. */
    private @Nullable SourceLocation call(int scope) {
        int at = scope * SCOPE_SIZE;
        return PackedPlaces.unpack(scopes[at + CALL_PLACE], scopes[at + CALL_LINE], widePlaces, files);
    }

    /**
     * Of the scopes at a row, the one whose function a line is written in. The row of a call's own line often shares
     * its address with the first row of the inlined callee.
     */
    int scopeHolding(int row, Text path, int line) {
        int best = scopeOf(row);
        int bestLine = 0;
        for (int scope = scopeOf(row); scope != NONE; scope = caller(scope)) {
            Subprogram function = subprograms[subprogramOf(scope)];
            int declared = function.declarationLine();
            if (declared > bestLine && declared <= line && path.equals(function.declarationFile())) {
                best = scope;
                bestLine = declared;
            }
        }
        return best;
    }

    public int rowCount() {
        return rows.count();
    }

    public long rowStart(int row) {
        return rows.start(row);
    }

    /** Where the row after this address's starts; 0 if there is none. */
    long nextRowStart(long address) {
        int next = rows.at(address) + 1;
        return next < rows.count() ? rows.start(next) : 0;
    }

    public int scopeOf(int row) {
        return rows.scope(row);
    }

    public int scopeCount() {
        return scopes.length / SCOPE_SIZE;
    }

    public int caller(int scope) {
        return scopes[scope * SCOPE_SIZE + CALLER];
    }

    public long scopeStart(int scope) {
        int at = scope * SCOPE_SIZE;
        return ((long) scopes[at + START_HIGH] << 32) | Integer.toUnsignedLong(scopes[at + START_LOW]);
    }

    public int subprogramOf(int scope) {
        return scopes[scope * SCOPE_SIZE + SUBPROGRAM];
    }

    public int subprogramCount() {
        return subprograms.length;
    }

    public Subprogram subprogram(int index) {
        return subprograms[index];
    }
}
