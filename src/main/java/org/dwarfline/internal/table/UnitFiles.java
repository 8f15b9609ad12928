package org.dwarfline.internal.table;

import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.line.FileTable;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** A unit's source files by number. Equal paths are one object across the binary. For one thread. */
final class UnitFiles {
    private static final int MAX_REAL_PATH_LENGTH = 4096;

    private final @Nullable FileTable table;
    private final DebugImage image;
    private final @Nullable Text[] paths;

    UnitFiles(@Nullable FileTable table, DebugImage image) {
        this.table = table;
        this.image = image;
        paths = new Text[table == null ? 0 : table.size()];
    }

    /** The path; null if there is no such file or its name is damaged. */
    @Nullable
    Text path(long number) {
        if (!Unsigned.less(number, paths.length)) {
            return null;
        }
        Text path = paths[(int) number];
        return path != null ? path : read((int) number);
    }

    private @Nullable Text read(int number) {
        try {
            image.allowance.requireLeft();
            byte[] bytes = table == null ? null : table.path(number);
            if (bytes != null) {
                Text path = Text.of(bytes);
                Text known = image.paths.putIfAbsent(path, path);
                image.allowance.spend(known == null || bytes.length > MAX_REAL_PATH_LENGTH ? bytes.length : 0);
                paths[number] = known != null ? known : path;
            }
            return paths[number];
        } catch (FormatException _) {
            return null;
        }
    }

    /** Reads the file for {@link #used}, and returns its index there, or {@link UnitTable#NONE}. */
    int use(int number) {
        return path(number) != null ? number : UnitTable.NONE;
    }

    /** The paths read so far, by number. */
    @Nullable
    Text[] used() {
        return paths;
    }
}
