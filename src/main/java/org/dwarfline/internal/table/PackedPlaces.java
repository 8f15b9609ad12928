package org.dwarfline.internal.table;

import org.dwarfline.internal.collect.IntList;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/**
 * Fits a file number, a column and a discriminator in one int, since a table's size decides how often a look-up waits
 * for memory. The few that do not fit are kept in a list, and the int is then the complement of their index.
 */
final class PackedPlaces {
    private static final int DISCRIMINATOR_BITS = 8;
    private static final int COLUMN_BITS = 10;
    private static final int FILE_SHIFT = COLUMN_BITS + DISCRIMINATOR_BITS;
    private static final int FILE_BITS = Integer.SIZE - 1 - FILE_SHIFT;

    /** What stands for no file at all. */
    static final int NOWHERE = 0;

    private PackedPlaces() {}

    static int pack(int file, int column, int discriminator, IntList wide) {
        if (file == UnitTable.NONE) {
            return NOWHERE;
        }
        if (((file + 1) >>> FILE_BITS | column >>> COLUMN_BITS | discriminator >>> DISCRIMINATOR_BITS) == 0) {
            return (file + 1) << FILE_SHIFT | column << DISCRIMINATOR_BITS | discriminator;
        }
        wide.add(file);
        wide.add(column);
        wide.add(discriminator);
        return ~(wide.size() - 3);
    }

    static @Nullable SourceLocation unpack(int place, int line, int[] wide, @Nullable Text[] files) {
        Text path = place == NOWHERE ? null : files[place < 0 ? wide[~place] : (place >>> FILE_SHIFT) - 1];
        if (path == null) {
            return null;
        }
        int column = place < 0 ? wide[~place + 1] : (place >>> DISCRIMINATOR_BITS) & ((1 << COLUMN_BITS) - 1);
        int discriminator = place < 0 ? wide[~place + 2] : place & ((1 << DISCRIMINATOR_BITS) - 1);
        return new SourceLocation(path, line, column, discriminator);
    }
}
