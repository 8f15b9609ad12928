package org.dwarfline.internal.locate;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.jspecify.annotations.Nullable;

/** A .dwp file in memory, cut into its units by .debug_cu_index, version 2 or 5. Immutable. */
final class SplitPackage {
    private static final int MAX_COLUMNS = 16;

    private final DebugSections sections;
    private final Map<Long, Map<DebugSection, Storage>> units = new HashMap<>();

    /** Does not take ownership of the sections. */
    SplitPackage(DebugSections sections) throws FormatException {
        this.sections = sections;
        ByteReader index = sections.window(
                DebugSection.CU_INDEX, 0, sections.get(DebugSection.CU_INDEX).size());
        // Version 5 has two bytes of version and two of padding, where version 2 has four of version.
        boolean isStandard = index.u16() == 5;
        index.seek(0);
        if (index.u32() != 2 && !isStandard) {
            throw index.error("an unknown version");
        }
        long columns = index.u32();
        long rows = index.u32();
        long slots = index.u32();
        if (columns > MAX_COLUMNS) {
            throw index.error("too many columns");
        }
        long kinds = 16 + 12 * slots;
        for (long slot = 0; slot < slots; slot++) {
            long row = wordAt(index, 16 + 8 * slots + 4 * slot);
            Map<DebugSection, Storage> parts = new EnumMap<>(DebugSection.class);
            for (long column = 0; row != 0 && column < columns; column++) {
                DebugSection kind = kindOf(wordAt(index, kinds + 4 * column), isStandard);
                long cell = kinds + 4 * (row * columns + column);
                if (kind != null) {
                    parts.put(kind, part(kind, wordAt(index, cell), wordAt(index, cell + 4 * rows * columns)));
                }
            }
            if (row != 0) {
                index.seek(16 + 8 * slot);
                parts.put(
                        DebugSection.STR,
                        part(DebugSection.STR, 0, sections.get(DebugSection.STR).size()));
                units.put(index.unsigned(8), parts);
            }
        }
    }

    private static long wordAt(ByteReader index, long position) throws FormatException {
        index.seek(position);
        return index.u32();
    }

    private static @Nullable DebugSection kindOf(long number, boolean isStandard) {
        return switch ((int) number) {
            case 1 -> DebugSection.INFO;
            case 3 -> DebugSection.ABBREV;
            case 6 -> DebugSection.STR_OFFSETS;
            case 8 -> isStandard ? DebugSection.RNGLISTS : null;
            default -> null;
        };
    }

    /** Empty if the index is wrong, which then costs only that unit. */
    private Storage part(DebugSection kind, long offset, long size) {
        Storage whole = sections.get(kind);
        return Unsigned.fits(offset, size, whole.size()) ? whole.slice(offset, size) : Storage.EMPTY.slice(0, 0);
    }

    boolean has(long id) {
        return units.containsKey(id);
    }

    /** The sections of a unit that it has, as if they were a .dwo file. Closing them frees nothing. */
    DebugSections unit(long id) {
        return new DebugSections(new EnumMap<>(units.getOrDefault(id, Map.of())), sections.order());
    }

    DebugSections sections() {
        return sections;
    }
}
