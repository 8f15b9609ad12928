package org.dwarfline.table;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.dwarfline.bytes.FormatException;
import org.dwarfline.line.FileTable;
import org.dwarfline.line.LineProgram;
import org.dwarfline.object.DebugSections;
import org.dwarfline.support.IntList;
import org.dwarfline.support.Parallel;

/** Tells which units may have lines of a source file, from the headers of their line programs alone. Immutable. */
final class UnitsByFileName {
    private final List<Unit> units;

    /** For each unit, the hashes of its files' base names, ascending. */
    private final int[][] hashes;

    UnitsByFileName(List<Unit> units, DebugSections sections) {
        this.units = units;
        hashes = new int[units.size()][];
        Parallel.forEach(hashes.length, i -> hashes[i] = hashesOf(units.get(i), sections));
    }

    private static int[] hashesOf(Unit unit, DebugSections sections) {
        IntList hashes = new IntList();
        try {
            FileTable files = LineProgram.filesAt(sections, unit.lineProgram, unit.directory);
            for (int file = 0; file < files.size(); file++) {
                hashes.add(files.baseNameHash(file));
            }
        } catch (FormatException e) {
            // It has no line program, or one that gives no rows.
        }
        int[] sorted = hashes.toArray();
        Arrays.sort(sorted);
        return sorted;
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
