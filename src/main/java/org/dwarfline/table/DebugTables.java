package org.dwarfline.table;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.dwarfline.bytes.HeapMemory;
import org.dwarfline.line.ProgramChain;
import org.dwarfline.locate.DebugFiles;
import org.dwarfline.model.Account;
import org.dwarfline.model.Miss;
import org.dwarfline.object.DebugSection;
import org.dwarfline.object.DebugSections;
import org.dwarfline.object.ObjectFile;
import org.dwarfline.object.SectionLoader;
import org.dwarfline.shim.Shim;
import org.dwarfline.support.Lazy;
import org.jspecify.annotations.Nullable;

/** The tables of a file's units, each built on first use. Safe for any number of threads. */
final class DebugTables implements AutoCloseable {
    private static final Set<DebugSection> FOR_LIBDW = EnumSet.range(DebugSection.INFO, DebugSection.LINE_STR);
    private static final Set<DebugSection> FOR_LINES =
            EnumSet.of(DebugSection.STR, DebugSection.LINE, DebugSection.LINE_STR);
    private static final Set<DebugSection> FOR_ROOTS =
            EnumSet.of(DebugSection.INFO, DebugSection.ABBREV, DebugSection.STR_OFFSETS);

    private final DebugImage image;
    private final Units units;
    private final BuilderPool pool;
    private final UnitDirectory byRange;
    /** Needed only for an address that no unit claims, and in pure Java. */
    private final Lazy<UnitDirectory> byLines;
    /** Needed only to find folded code, since a linker may leave its trace in nothing but the line programs. */
    private final Lazy<UnitDirectory> rangedByLines;

    /** Takes ownership of the sections. {@code nativeAbsent} is null if libdw is to be used. */
    DebugTables(DebugSections sections, DebugFiles files, LiveCode live, @Nullable Miss nativeAbsent)
            throws IOException {
        image = new DebugImage(sections, files.splitFiles(), live);
        pool = new BuilderPool(image);
        units = new Units(nativeAbsent != null ? nativeAbsent : files.miss());
        try {
            Claims claims = new Claims(live);
            if (nativeAbsent != null) {
                units.readDirectories(sections);
                FOR_ROOTS.forEach(sections::drop);
            } else {
                units.read(sections, claims);
            }
            if (!units.splitLinks().isEmpty()) {
                image.splitFiles.openPackage(units.splitLinks(), Shim.memory());
            }
            byRange = new UnitDirectory(units.ranged(), claims, pool);
        } catch (IOException | RuntimeException | Error e) {
            pool.close();
            throw e;
        }
        byLines = new Lazy<>(() -> {
            List<Unit> unranged = pool.lend(builder -> units.unranged(sections));
            return UnitDirectory.ofLinePrograms(unranged, live, pool);
        });
        rangedByLines = new Lazy<>(() -> UnitDirectory.ofLinePrograms(units.ranged(), live, pool));
    }

    static DebugSections loadForLibdw(ObjectFile file, boolean isSupplement) throws IOException {
        return SectionLoader.load(file, FOR_LIBDW, "", Shim.memory());
    }

    /** Leaves out the entries, which are most of the DWARF, unless a line program needs its unit's directory. */
    static DebugSections loadForPureJava(ObjectFile file, boolean isSupplement) throws IOException {
        DebugSections sections = SectionLoader.load(file, FOR_LINES, "", new HeapMemory());
        if (!isSupplement && !ProgramChain.read(sections).selfContained()) {
            DebugSections roots = SectionLoader.load(file, FOR_ROOTS, "", new HeapMemory());
            FOR_ROOTS.forEach(kind -> sections.borrow(kind, roots.get(kind)));
        }
        return sections;
    }

    @Nullable
    Unit unitAt(long address) {
        Unit unit = byRange.unitAt(address);
        return unit != null || !image.live.code().contains(address)
                ? unit
                : byLines.get().unitAt(address);
    }

    /** Another unit that claims the address, for when a damaged claim has hidden it. */
    @Nullable
    Unit otherUnitAt(long address, Unit owner) {
        Unit other = address == 0 ? null : byRange.outerUnitAt(address);
        return owner.equals(other) ? null : other;
    }

    UnitTable table(Unit unit, Detail wanted) {
        return pool.table(unit, wanted);
    }

    /** Whether different functions' lines start at this address, which is in this unit. */
    boolean isFolded(Unit unit, long start) {
        return table(unit, Detail.LINES).isFolded(start)
                || byLines.get().isFolded(start)
                || rangedByLines.get().isFolded(start);
    }

    /** Adds the search for every split unit. */
    Account complete(Account account) {
        return units.splitLinks().isEmpty()
                ? account
                : pool.lend(builder -> image.splitFiles.complete(account, units.splitLinks(), Shim.memory()));
    }

    @Override
    public void close() {
        pool.close();
    }
}
