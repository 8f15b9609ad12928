package org.dwarfline.internal.table;

import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.dwarfline.internal.io.HeapMemory;
import org.dwarfline.internal.line.ProgramChain;
import org.dwarfline.internal.line.ShortAddresses;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.internal.object.SectionLoader;
import org.dwarfline.internal.object.UnitsOnDisk;
import org.dwarfline.internal.shim.Shim;

/** Loads the sections that tables are built from, which are fewer in pure Java. */
public final class SectionChoice {
    private static final Set<DebugSection> FOR_LIBDW = EnumSet.range(DebugSection.INFO, DebugSection.LINE_STR);
    private static final Set<DebugSection> FOR_LINES =
            EnumSet.of(DebugSection.STR, DebugSection.LINE, DebugSection.LINE_STR);
    private static final Set<DebugSection> FOR_ROOTS =
            EnumSet.of(DebugSection.INFO, DebugSection.ABBREV, DebugSection.STR_OFFSETS);

    private final BooleanSupplier usesLibdw;

    /** The answer may have to wait for the native library, so it is asked for as late as possible. */
    public SectionChoice(BooleanSupplier usesLibdw) {
        this.usesLibdw = usesLibdw;
    }

    public DebugSections load(ObjectFile file, boolean isSupplement) throws IOException {
        UnitsOnDisk onDisk = isSupplement ? null : UnitsOnDisk.survey(file);
        if (usesLibdw.getAsBoolean()) {
            return ShortAddresses.widen(
                    file, SectionLoader.loadAround(onDisk, file, FOR_LIBDW, Shim.memory()), Shim.memory());
        }
        DebugSections sections = SectionLoader.loadAround(onDisk, file, FOR_LINES, new HeapMemory());
        try {
            // Entries are left out, unless a line program needs its unit's directory.
            if (isSupplement || ProgramChain.read(sections).selfContained()) {
                dropRoots(sections);
                return sections;
            }
            Set<DebugSection> lacking = EnumSet.copyOf(FOR_ROOTS);
            lacking.removeIf(sections::has);
            DebugSections roots = SectionLoader.load(file, lacking, "", new HeapMemory());
            lacking.forEach(kind -> sections.borrow(kind, roots.get(kind)));
            return sections;
        } catch (IOException | RuntimeException | Error e) {
            sections.close();
            throw e;
        }
    }

    /** Pure Java needs them only while it opens a file. */
    static void dropRoots(DebugSections sections) {
        FOR_ROOTS.forEach(sections::drop);
    }
}
