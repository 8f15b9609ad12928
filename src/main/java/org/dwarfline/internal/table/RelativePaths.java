package org.dwarfline.internal.table;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.line.FileTable;
import org.dwarfline.internal.line.LineProgram;
import org.dwarfline.model.Text;

/** The paths of units' files without their compilation directories. Safe for any number of threads. */
final class RelativePaths {
    private final DebugImage image;
    private final BuilderPool pool;
    /** By line program, and then by full path. */
    private final ConcurrentMap<Long, Map<Text, Text>> paths = new ConcurrentHashMap<>();

    RelativePaths(DebugImage image, BuilderPool pool) {
        this.image = image;
        this.pool = pool;
    }

    /** The path itself if the unit does not list it. */
    Text of(Unit unit, Text path) {
        return paths.computeIfAbsent(unit.lineProgram, _ -> pool.lend(_ -> read(unit)))
                .getOrDefault(path, path);
    }

    private Map<Text, Text> read(Unit unit) {
        Map<Text, Text> read = new HashMap<>();
        try {
            FileTable table = LineProgram.filesAt(image.sections, unit.lineProgram, unit.directory);
            UnitFiles files = new UnitFiles(table, image);
            // File 0 comes last: gcc lists it again, perhaps in another spelling, and uses the copy.
            for (int i = 1; i <= table.size(); i++) {
                Text full = files.path(i % table.size());
                if (full != null && !read.containsKey(full)) {
                    Text relative = Text.of(table.relativePath(i % table.size()));
                    image.allowance.spend(relative.length());
                    image.footprint.addAndGet(2L * relative.length());
                    read.put(full, relative);
                }
            }
        } catch (FormatException _) {
            // The other paths stay whole.
        }
        return read;
    }
}
