package org.dwarfline.table;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.dwarfline.bytes.HeapMemory;
import org.dwarfline.line.ProgramChain;
import org.dwarfline.line.RootEntry;
import org.dwarfline.model.Miss;
import org.dwarfline.object.DebugSection;
import org.dwarfline.object.DebugSections;
import org.dwarfline.object.ElfFile;
import org.dwarfline.object.SectionLoader;
import org.dwarfline.shim.Shim;
import org.dwarfline.support.Lazy;
import org.jspecify.annotations.Nullable;

/** The tables of a file's units, each built on first use. Safe for any number of threads. */
final class DebugTables implements AutoCloseable {
    private final BuilderPool pool;
    private final LiveCode live;
    private final UnitDirectory byRange;
    /** Needed only for an address that no unit claims, and in pure Java. */
    private final Lazy<UnitDirectory> byLines;

    private DebugTables(DebugImage image, BuilderPool pool, Claims claims) {
        this.pool = pool;
        live = image.live;
        byRange = new UnitDirectory(image.units.ranged(), claims, pool);
        byLines = new Lazy<>(() -> {
            List<Unit> units = pool.lend(builder -> image.units.unranged(image.sections));
            return UnitDirectory.ofLinePrograms(units, image.live, pool);
        });
    }

    static DebugTables withLibdw(ElfFile file, LiveCode live) throws IOException {
        Set<DebugSection> needed = EnumSet.range(DebugSection.INFO, DebugSection.LINE_STR);
        DebugSections sections = SectionLoader.load(file, needed, Shim.memory());
        DebugImage image = new DebugImage(sections, new Units(null), live);
        BuilderPool pool = new BuilderPool(image);
        try {
            Claims claims = new Claims(live);
            image.units.read(sections, claims);
            return new DebugTables(image, pool, claims);
        } catch (IOException | RuntimeException | Error e) {
            pool.close();
            throw e;
        }
    }

    static DebugTables inPureJava(ElfFile file, LiveCode live, Miss nativeAbsent) throws IOException {
        Set<DebugSection> needed = EnumSet.of(DebugSection.STR, DebugSection.LINE, DebugSection.LINE_STR);
        DebugSections sections = SectionLoader.load(file, needed, new HeapMemory());
        Units units = new Units(nativeAbsent);
        if (!ProgramChain.read(sections).selfContained()) {
            try (DebugSections entries = SectionLoader.load(file, RootEntry.sections(), new HeapMemory())) {
                units.readDirectories(entries);
            }
        }
        DebugImage image = new DebugImage(sections, units, live);
        return new DebugTables(image, new BuilderPool(image), new Claims(live));
    }

    @Nullable
    Unit unitAt(long address) {
        Unit unit = byRange.unitAt(address);
        return unit != null || !live.code().contains(address)
                ? unit
                : byLines.get().unitAt(address);
    }

    UnitTable table(Unit unit, Detail wanted) {
        return pool.table(unit, wanted);
    }

    /** Whether different functions' lines start where this unit's code does. */
    boolean isFolded(Unit unit, long start) {
        return table(unit, Detail.LINES).isFolded(start)
                || (!unit.hasEntries() && byLines.get().isFolded(start));
    }

    @Override
    public void close() {
        pool.close();
    }
}
