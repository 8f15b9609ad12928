package org.dwarfline.internal.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.line.FileTable;
import org.dwarfline.internal.line.LineProgram;
import org.dwarfline.internal.locate.DebugFiles;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.shim.Shim;
import org.dwarfline.model.Account;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Text;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/** The tables of a file's units, each built on first use. Safe for any number of threads. */
public final class DebugTables implements AutoCloseable {
    private static final int UNIT_SIZE = 400;

    public interface TableVisitor {
        /** {@code done} is roughly the part of all units that has been reached, from 0 to 1. */
        void visit(UnitTable table, LongPredicate owned, double done);
    }

    private final DebugImage image;
    private final Units units;
    private final BuilderPool pool;
    private final RelativePaths relativePaths;
    private final UnitDirectory byRange;
    /** Needed only for an address that no unit claims, and in pure Java. */
    private final Lazy<UnitDirectory> byLines;
    /** Needed only to find folded code, since a linker may leave its trace in nothing but the line programs. */
    private final Lazy<UnitDirectory> rangedByLines;
    /** Needed only for an address that neither ranges nor the other units' lines have. */
    private final Lazy<StrayRows> strayRows;

    /** Takes ownership of the sections. {@code nativeAbsent} is null if libdw is to be used. */
    public DebugTables(
            DebugSections sections, DebugFiles files, LiveCode live, @Nullable Miss nativeAbsent, AtomicLong footprint)
            throws IOException {
        image = new DebugImage(sections, files.splitFiles(), live, footprint);
        pool = new BuilderPool(image);
        relativePaths = new RelativePaths(image, pool);
        try {
            units = Units.read(
                    sections, live, nativeAbsent == null, nativeAbsent != null ? nativeAbsent : files.miss());
            if (nativeAbsent != null) {
                SectionChoice.dropRoots(sections);
            }
            if (!units.splitLinks().isEmpty()) {
                image.splitFiles.openPackages(units.splitLinks(), Shim.memory());
            }
            footprint.addAndGet(sections.size()
                    + (units.splitLinks().isEmpty() ? 0 : image.splitFiles.size())
                    + (long) UNIT_SIZE * units.all().size());
            byRange = new UnitDirectory(units.ranged(), units.claims, pool);
        } catch (IOException | RuntimeException | Error e) {
            pool.close();
            throw e;
        }
        byLines = new Lazy<>(() -> {
            List<Unit> unranged = pool.lend(builder -> units.unranged(sections));
            return UnitDirectory.ofLinePrograms(unranged, live, pool);
        });
        rangedByLines = new Lazy<>(() -> UnitDirectory.ofLinePrograms(units.ranged(), live, pool));
        strayRows = new Lazy<>(() -> new StrayRows(units.ranged(), image, pool));
    }

    public @Nullable Unit unitAt(long address) {
        Unit unit = byRange.unitAt(address);
        if (unit != null || !image.live.code().contains(address)) {
            return unit;
        }
        unit = byLines.get().unitAt(address);
        return unit != null ? unit : strayRows.get().unitAt(address);
    }

    /** What an address in no unit lacks, which may be in one of an unknown version. */
    public Miss missWithoutUnit(Miss usual) {
        String version = units.unknownVersion();
        return version == null ? usual : new Miss(Miss.Reason.DAMAGED_UNIT, version);
    }

    /** Another unit that claims the address, for when a damaged claim has hidden it. */
    public @Nullable Unit otherUnitAt(long address, Unit owner) {
        Unit other = address == 0 ? null : byRange.outerUnitAt(address);
        return owner.equals(other) ? null : other;
    }

    public UnitTable table(Unit unit, Detail wanted) {
        return pool.table(unit, wanted);
    }

    /** Whether different functions' lines start at this address, which is in this unit. */
    public boolean isFolded(Unit unit, long start) {
        return table(unit, Detail.LINES).isFolded(start)
                || byLines.get().isFolded(start)
                || rangedByLines.get().isFolded(start);
    }

    /** The next address that another unit may own; 0 if there is none. */
    public long nextOwner(long address) {
        long next = byRange.nextChange(address);
        if (byRange.unitAt(address) != null) {
            return next;
        }
        return Unsigned.sooner(
                next,
                Unsigned.sooner(
                        byLines.get().nextChange(address), strayRows.get().nextChange(address)));
    }

    /** The next address where the tables that answer may say something else; 0 if there is none. */
    public long nextChange(long address) {
        Unit unit = unitAt(address);
        long next = nextOwner(address);
        if (unit != null) {
            UnitTable table = table(unit, Detail.ALL_FUNCTIONS);
            Unit other = table.location(table.rowAt(address)) == null ? otherUnitAt(address, unit) : null;
            next = Unsigned.sooner(next, table.nextRowStart(address));
            next = other == null
                    ? next
                    : Unsigned.sooner(next, table(other, Detail.ALL_FUNCTIONS).nextRowStart(address));
        }
        return next;
    }

    /** Builds every table, in parallel, and hands each to the visitor with a test of which addresses the unit owns. */
    public void forEachTable(TableVisitor visitor) {
        List<Unit> withCode = unitsWithCode();
        Parallel.forEach(withCode.size(), i -> {
            Unit unit = withCode.get(i);
            visitor.visit(table(unit, Detail.ALL_FUNCTIONS), ownedBy(unit), (i + 1.0) / withCode.size());
        });
    }

    public List<Unit> unitsWithCode() {
        return Stream.concat(units.ranged().stream(), byLines.get().units().stream())
                .distinct()
                .toList();
    }

    private LongPredicate ownedBy(Unit unit) {
        return address -> unit.equals(unitAt(address));
    }

    /** The hashes of the base names of the source files that a unit lists; none if its line program is damaged. */
    public IntList fileNameHashes(Unit unit) {
        return pool.lend(_ -> {
            IntList hashes = new IntList();
            try {
                FileTable files = LineProgram.filesAt(image.sections, unit.lineProgram, unit.directory);
                for (int file = 0; file < files.size(); file++) {
                    hashes.add(files.baseNameHash(file));
                }
            } catch (FormatException _) {
                // It gives no rows either.
            }
            return hashes;
        });
    }

    public Text relativePath(long address, Text path) {
        Unit unit = unitAt(address);
        return unit == null || !unit.hasLines() ? path : relativePaths.of(unit, path);
    }

    public Statements statements(Unit unit) {
        UnitTable table = table(unit, Detail.ALL_FUNCTIONS);
        image.footprint.addAndGet(table.footprint());
        return pool.lend(builder -> builder.readStatements(unit, table, ownedBy(unit)));
    }

    /** The variables of all units, in the units' order. */
    public List<Variable> readVariables() {
        List<Unit> all = units.all();
        List<List<Variable>> parts = new ArrayList<>(Collections.nCopies(all.size(), List.of()));
        Parallel.forEach(all.size(), i -> parts.set(i, pool.lend(builder -> builder.readVariables(all.get(i)))));
        return parts.stream().flatMap(List::stream).toList();
    }

    /** Adds the search for every split unit. */
    public Account complete(Account account) {
        return units.splitLinks().isEmpty()
                ? account
                : pool.lend(builder -> image.splitFiles.complete(account, units.splitLinks(), Shim.memory()));
    }

    @Override
    public void close() {
        pool.close();
    }
}
