package org.dwarfline.table;

import java.util.Set;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.dwarfline.support.SortedAddresses;
import org.jspecify.annotations.Nullable;

/**
 * One unit's answers, flat and immutable. A row covers the addresses up to the next row and gives a location and an
 * innermost scope. A scope gives its function, the location of its call, and its caller's scope.
 */
public final class UnitTable {
    public static final int NONE = -1;

    // Rows and scopes both start with a location and a link to a scope.
    public static final int FILE = 0;
    public static final int LINE = 1;
    public static final int COLUMN = 2;
    public static final int DISCRIMINATOR = 3;
    public static final int SCOPE = 4;
    public static final int ROW_SIZE = 5;
    public static final int SUBPROGRAM = 5;
    public static final int START_HIGH = 6;
    public static final int START_LOW = 7;
    public static final int SCOPE_SIZE = 8;

    /**
     * What holds for the whole table.
     *
     * @param folded where several functions' line sequences start at once
     */
    record Notes(Detail detail, Set<Long> folded, @Nullable Miss miss) {}

    private final SortedAddresses starts;
    private final int[] rows;
    private final int[] scopes;
    private final Subprogram[] subprograms;
    private final @Nullable Text[] files;
    private final Detail detail;
    private final Set<Long> folded;
    private final @Nullable Miss miss;

    UnitTable(
            SortedAddresses starts,
            int[] rows,
            int[] scopes,
            Subprogram[] subprograms,
            @Nullable Text[] files,
            Notes notes) {
        this.starts = starts;
        this.rows = rows;
        this.scopes = scopes;
        this.subprograms = subprograms;
        this.files = files;
        detail = notes.detail();
        folded = notes.folded();
        miss = notes.miss();
    }

    /** A table that was read from an index, which keeps its misses itself. */
    public static UnitTable saved(
            SortedAddresses starts, int[] rows, int[] scopes, Subprogram[] subprograms, Text[] files) {
        return new UnitTable(starts, rows, scopes, subprograms, files, new Notes(Detail.ALL_FUNCTIONS, Set.of(), null));
    }

    /** Its bytes, without the functions, which tables share. */
    public long footprint() {
        return 256 + 9L * starts.size() + 4L * (rows.length + scopes.length + subprograms.length + files.length);
    }

    Detail detail() {
        return detail;
    }

    boolean isFolded(long start) {
        return folded.contains(start);
    }

    @Nullable
    Miss miss() {
        return miss;
    }

    /** The row that covers an address, or {@link #NONE}. */
    public int rowAt(long address) {
        return starts.floor(address);
    }

    public @Nullable SourceLocation location(int row) {
        return row == NONE ? null : location(rows, row * ROW_SIZE);
    }

    public boolean isInFunction(int row) {
        return row != NONE && rows[row * ROW_SIZE + SCOPE] != NONE;
    }

    /** The frames of a row that is in a function, innermost first. */
    public Frame[] frames(int row) {
        int innermost = rows[row * ROW_SIZE + SCOPE];
        int count = 0;
        for (int scope = innermost; scope != NONE; scope = scopes[scope * SCOPE_SIZE + SCOPE]) {
            count++;
        }
        Frame[] frames = new Frame[count];
        SourceLocation location = location(row);
        int scope = innermost;
        for (int i = 0; i < count; i++) {
            int at = scope * SCOPE_SIZE;
            scope = scopes[at + SCOPE];
            long start = scopeStart(at / SCOPE_SIZE);
            frames[i] = new Frame(subprograms[scopes[at + SUBPROGRAM]], location, scope != NONE, start);
            location = location(scopes, at);
        }
        return frames;
    }

    private @Nullable SourceLocation location(int[] fields, int at) {
        Text path = fields[at + FILE] == NONE ? null : files[fields[at + FILE]];
        return path == null
                ? null
                : new SourceLocation(path, fields[at + LINE], fields[at + COLUMN], fields[at + DISCRIMINATOR]);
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

    int rowCount() {
        return starts.size();
    }

    long rowStart(int row) {
        return starts.get(row);
    }

    /** Where the row after this address's starts; 0 if there is none. */
    long nextRowStart(long address) {
        return starts.next(address);
    }

    int scopeOf(int row) {
        return rows[row * ROW_SIZE + SCOPE];
    }

    int scopeCount() {
        return scopes.length / SCOPE_SIZE;
    }

    int caller(int scope) {
        return scopes[scope * SCOPE_SIZE + SCOPE];
    }

    long scopeStart(int scope) {
        int at = scope * SCOPE_SIZE;
        return ((long) scopes[at + START_HIGH] << 32) | Integer.toUnsignedLong(scopes[at + START_LOW]);
    }

    int subprogramOf(int scope) {
        return scopes[scope * SCOPE_SIZE + SUBPROGRAM];
    }

    int subprogramCount() {
        return subprograms.length;
    }

    Subprogram subprogram(int index) {
        return subprograms[index];
    }
}
