package org.dwarfline.internal.query;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.line.FileTable;
import org.dwarfline.internal.table.DebugTables;
import org.dwarfline.internal.table.Unit;

/** Tells which units may have lines of a source file, from the headers of their line programs alone. Immutable. */
final class UnitsByFileName {
    private final List<Unit> units;

    /** For each unit, the hashes of its files' base names, ascending. */
    private final int[][] hashes;

    UnitsByFileName(DebugTables tables) {
        units = tables.unitsWithCode();
        hashes = new int[units.size()][];
        Parallel.forEach(hashes.length, i -> {
            hashes[i] = tables.fileNameHashes(units.get(i)).toArray();
            Arrays.sort(hashes[i]);
        });
    }

    /** It may give a few that do not have the file. */
    List<Unit> having(String baseName) {
        int hash = FileTable.baseNameHash(baseName.getBytes(StandardCharsets.UTF_8));
        List<Unit> found = new ArrayList<>();
        for (int i = 0; i < hashes.length; i++) {
            if (Arrays.binarySearch(hashes[i], hash) >= 0) {
                found.add(units.get(i));
            }
        }
        return found;
    }
}
