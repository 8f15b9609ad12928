package org.dwarfline.internal.table;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.line.LineProgram;
import org.dwarfline.internal.line.RootEntry;
import org.dwarfline.internal.line.UnitHeader;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.shim.Handle;

/** The source files of the other units that LTO and dwz refer a unit's functions to. For one thread. */
final class ForeignFiles {
    private final DebugImage image;
    private final Map<Long, UnitFiles> byUnit = new HashMap<>();
    /** dwz makes thousands of small units that share one line program. */
    private final Map<String, UnitFiles> byProgram = new HashMap<>();

    ForeignFiles(DebugImage image) {
        this.image = image;
    }

    UnitFiles of(long unitId, DebugSections whole) {
        UnitFiles known = byUnit.get(unitId);
        return known != null ? known : byUnit.computeIfAbsent(unitId, id -> read(id, whole));
    }

    private UnitFiles read(long unitId, DebugSections whole) {
        long file = unitId - Handle.offsetOf(unitId);
        DebugSections sections = file == Handle.IN_SUPPLEMENT ? whole.supplement() : file == 0 ? whole : null;
        UnitHeader header = sections == null ? null : UnitHeader.at(sections, Handle.offsetOf(unitId));
        try {
            if (sections != null && header != null) {
                RootEntry root = RootEntry.read(sections, header);
                String key = (file + root.lineProgram()) + Arrays.toString(root.directory());
                UnitFiles files = byProgram.get(key);
                if (files == null) {
                    files = new UnitFiles(LineProgram.filesAt(sections, root.lineProgram(), root.directory()), image);
                    byProgram.put(key, files);
                }
                return files;
            }
        } catch (FormatException _) {
            // The functions keep their names and lines, and lose only the file of their declarations.
        }
        return new UnitFiles(null, image);
    }
}
