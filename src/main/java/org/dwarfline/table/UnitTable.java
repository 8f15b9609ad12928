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
final class UnitTable {
    static final int NONE = -1;

    // Rows and scopes both start with a location and a link to a scope.
    static final int FILE = 0;
    static final int LINE = 1;
    static final int COLUMN = 2;
    static final int DISCRIMINATOR = 3;
    static final int SCOPE = 4;
    static final int ROW_SIZE = 5;
    static final int SUBPROGRAM = 5;
    static final int START_HIGH = 6;
    static final int START_LOW = 7;
    static final int SCOPE_SIZE = 8;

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
    int rowAt(long address) {
        return starts.floor(address);
    }

    @Nullable
    SourceLocation location(int row) {
        return row == NONE ? null : location(rows, row * ROW_SIZE);
    }

    boolean isInFunction(int row) {
        return row != NONE && rows[row * ROW_SIZE + SCOPE] != NONE;
    }

    /** The frames of a row that is in a function, innermost first. */
    Frame[] frames(int row) {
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
            long start = (long) scopes[at + START_HIGH] << 32 | Integer.toUnsignedLong(scopes[at + START_LOW]);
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
}
