package org.dwarfline.internal.table;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/**
 * Gives a file to inlined calls that state only a line, as Zig's do. A call is written in its caller, so that is the file
 * where the caller is declared, or else the file of the caller's own code. Each gets a number after the unit's files.
 */
final class CallerFiles {
    private static final Text UNKNOWN = Text.of("??".getBytes(StandardCharsets.UTF_8));

    private final IntList callers = new IntList();

    void clear() {
        callers.truncate(0);
    }

    /** The file number for a call in a scope of the table. */
    int numberFor(int caller, UnitFiles files) {
        callers.add(caller);
        return files.used().length + callers.size() - 1;
    }

    /** The unit's files, with room for {@link #fill}. */
    @Nullable
    Text[] withRoom(UnitFiles files) {
        return callers.size() == 0 ? files.used() : Arrays.copyOf(files.used(), files.used().length + callers.size());
    }

    /** Completes the files of a table that no other thread has yet. */
    void fill(@Nullable Text[] files, UnitTable table) {
        if (callers.size() == 0) {
            return;
        }
        Text[] ofOwnCode = new Text[table.scopeCount()];
        Arrays.fill(ofOwnCode, UNKNOWN);
        for (int row = table.rowCount() - 1; row >= 0; row--) {
            SourceLocation location = table.location(row);
            if (location != null && location.line() != 0 && table.isInFunction(row)) {
                ofOwnCode[table.scopeOf(row)] = location.path();
            }
        }
        for (int i = 0; i < callers.size(); i++) {
            int caller = callers.get(i);
            files[files.length - callers.size() + i] = Objects.requireNonNullElse(
                    table.subprogram(table.subprogramOf(caller)).declarationFile(), ofOwnCode[caller]);
        }
    }
}
