package org.dwarfline.internal.table;

import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.function.FailableLongConsumer;
import org.dwarfline.internal.io.HeapMemory;
import org.dwarfline.internal.line.ProgramChain;
import org.dwarfline.internal.line.ShortAddresses;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.internal.object.SectionLoader;
import org.dwarfline.internal.object.UnitsOnDisk;
import org.dwarfline.internal.shim.Shim;
import org.jspecify.annotations.Nullable;

/** Loads the sections that tables are built from, which are fewer in pure Java. */
public final class SectionChoice {
    private static final Set<DebugSection> FOR_LIBDW = EnumSet.range(DebugSection.INFO, DebugSection.LINE_STR);
    private static final Set<DebugSection> FOR_LINES =
            EnumSet.of(DebugSection.STR, DebugSection.LINE, DebugSection.LINE_STR);
    private static final Set<DebugSection> FOR_ROOTS =
            EnumSet.of(DebugSection.INFO, DebugSection.ABBREV, DebugSection.STR_OFFSETS);

    /** Heads and restart points take about this fraction of the section. */
    private static final int KEPT_OF_UNITS_ON_DISK = 16;

    private final BooleanSupplier usesLibdw;

    /** Hears how many bytes a file is about to take, and may refuse it. */
    private final FailableLongConsumer<IOException> room;

    /** The answer may have to wait for the native library, so it is asked for as late as possible. */
    public SectionChoice(BooleanSupplier usesLibdw, FailableLongConsumer<IOException> room) {
        this.usesLibdw = usesLibdw;
        this.room = room;
    }

    public DebugSections load(ObjectFile file, boolean isSupplement) throws IOException {
        room.accept(estimate(file));
        UnitsOnDisk onDisk = isSupplement
                ? null
                : UnitsOnDisk.open(file, () -> usesLibdw.getAsBoolean() ? Shim.memory() : new HeapMemory());
        if (usesLibdw.getAsBoolean()) {
            return ShortAddresses.widen(file, loadForLibdw(onDisk, file), Shim.memory());
        }
        DebugSections sections = SectionLoader.loadAround(onDisk, file, FOR_LINES, new HeapMemory());
        try {
            // Entries are left out, unless a line program needs its unit's directory.
            if (isSupplement || ProgramChain.read(sections).selfContained()) {
                dropRoots(sections);
                return sections;
            }
            Set<DebugSection> lacking = EnumSet.copyOf(FOR_ROOTS);
            if (onDisk != null) {
                lacking.remove(DebugSection.INFO);
            }
            DebugSections roots = SectionLoader.load(file, lacking, "", new HeapMemory());
            lacking.forEach(kind -> sections.borrow(kind, roots.get(kind)));
            return sections;
        } catch (IOException | RuntimeException | Error e) {
            sections.close();
            throw e;
        }
    }

    private static DebugSections loadForLibdw(@Nullable UnitsOnDisk onDisk, ObjectFile file) throws IOException {
        Set<DebugSection> wanted = EnumSet.copyOf(FOR_LIBDW);
        if (onDisk != null && onDisk.isCompressed()) {
            wanted.add(DebugSection.ARANGES);
        }
        DebugSections sections = SectionLoader.loadAround(onDisk, file, wanted, Shim.memory());
        try {
            if (onDisk != null) {
                onDisk.checksumIfUnidentified();
            }
            return sections;
        } catch (IOException | RuntimeException | Error e) {
            sections.close();
            throw e;
        }
    }

    /** About how many bytes opening the file takes, before any table is built. It reads only section headers. */
    private static long estimate(ObjectFile file) throws IOException {
        long info = SectionLoader.sizeOf(file, Set.of(DebugSection.INFO));
        boolean staysOnDisk = file.isLinked() && info >= UnitsOnDisk.MIN_SECTION_SIZE;
        long size = SectionLoader.sizeOf(file, FOR_LIBDW);
        return (staysOnDisk ? size - info + info / KEPT_OF_UNITS_ON_DISK : size)
                + 2 * SectionLoader.sizeOfSymbols(file);
    }

    /** Pure Java needs them only while it opens a file. */
    static void dropRoots(DebugSections sections) {
        FOR_ROOTS.forEach(sections::drop);
    }
}
