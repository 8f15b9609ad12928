package org.dwarfline.internal.table;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;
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
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.object.UnitsOnDisk;
import org.dwarfline.internal.shim.Shim;
import org.dwarfline.model.Account;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Text;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/** The tables of a file's units, each built on first use. Safe for any number of threads. */
public final class DebugTables implements AutoCloseable {
    private static final int UNIT_SIZE = 400;

    /** Fewer addresses are not worth sharing out, unless that spares inflating. */
    private static final int MIN_DEMAND = 1 << 10;

    public interface TableVisitor {
        /** {@code done} is roughly the part of all units that has been reached, from 0 to 1. */
        void visit(UnitTable table, LongPredicate owned, double done);
    }

    private final DebugImage image;
    private final Lazy<Units> units;
    private final BuilderPool pool;
    private final RelativePaths relativePaths;
    private final AtomicLong statementsSize = new AtomicLong();
    /** Null unless the units are compressed, and have not all streamed past yet. */
    private volatile @Nullable FirstPass firstPass;

    private final Lazy<UnitDirectory> byRange;
    /** Needed only for an address that no claiming unit has a line for, and in pure Java. */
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
        boolean usesLibdw = nativeAbsent == null;
        Miss commonMiss = usesLibdw ? files.miss() : nativeAbsent;
        UnitsOnDisk onDisk = sections.unitsOnDisk();
        try {
            if (usesLibdw && onDisk != null && onDisk.isCompressed() && !onDisk.isSurveyed()) {
                FirstPass pass = new FirstPass(image, onDisk, pool, commonMiss);
                firstPass = pass;
                units = new Lazy<>(() -> pool.lend(_ -> finish(pass, commonMiss)));
            } else {
                Units all = readUnits(usesLibdw, commonMiss, new HashMap<>());
                units = new Lazy<>(() -> all);
            }
            if (!usesLibdw) {
                SectionChoice.dropRoots(sections);
            }
            footprint.addAndGet(sections.size());
        } catch (IOException | RuntimeException | Error e) {
            pool.close();
            throw e;
        }
        byRange = new Lazy<>(() -> new UnitDirectory(units.get().ranged(), units.get().claims, pool));
        byLines = new Lazy<>(() -> {
            Units all = units.get();
            List<Unit> unranged = pool.lend(_ -> all.unranged(sections));
            return UnitDirectory.ofLinePrograms(unranged, live, pool);
        });
        rangedByLines =
                new Lazy<>(() -> UnitDirectory.ofLinePrograms(units.get().ranged(), live, pool));
        strayRows = new Lazy<>(() -> new StrayRows(units.get().ranged(), image, pool));
    }

    private Units readUnits(boolean usesLibdw, @Nullable Miss commonMiss, Map<Integer, Unit> known) throws IOException {
        Units all = Units.read(image, usesLibdw, commonMiss, known);
        if (!all.splitLinks().isEmpty()) {
            image.splitFiles.openPackages(all.splitLinks(), Shim.memory());
            image.footprint.addAndGet(image.splitFiles.size());
        }
        image.footprint.addAndGet((long) UNIT_SIZE * all.all().size());
        return all;
    }

    /** Inflates what is left of the stream. Damage to it is final, and a failure to read it is not. */
    private Units finish(FirstPass pass, @Nullable Miss commonMiss) {
        Units all;
        try {
            all = readUnits(true, commonMiss, pass.units);
        } catch (FormatException e) {
            all = Units.none(image, "damaged debug information: " + e.problem());
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
        firstPass = null;
        return all;
    }

    /** Builds what these addresses need, in parallel. {@code isAll} says that no others are expected. */
    public void expect(long[] addresses, boolean isAll) {
        FirstPass pass = firstPass;
        if (addresses.length < (pass != null ? 2 : MIN_DEMAND)) {
            return;
        }
        Demand demand = new Demand(addresses, isAll, image.live.code());
        if (pass != null) {
            pass.buildFor(demand);
        }
        List<Map.Entry<Unit, Demand.Share>> rest = demand.rest(this::unitAt);
        Parallel.forEach(
                rest.size(),
                i -> pool.lend(builder -> {
                    pool.prepare(rest.get(i).getKey(), rest.get(i).getValue(), builder);
                    return builder;
                }));
    }

    /** Drops the tables, which are built again when they are next needed. The caller drops its statements. */
    public void shed() {
        pool.shed();
        statementsSize.set(0);
    }

    /** In bytes: what it holds beside what it has added to the footprint that it was given. */
    public long uncountedFootprint() {
        return image.unitsFootprint() + statementsSize.get();
    }

    public @Nullable Unit unitAt(long address) {
        FirstPass pass = firstPass;
        if (pass != null && image.live.code().contains(address)) {
            Unit hinted = pass.unitAt(address);
            if (hinted != null) {
                return hinted;
            }
        }
        Unit unit = byRange.get().unitAt(address);
        return unit != null ? unit : unitByLines(address);
    }

    private @Nullable Unit unitByLines(long address) {
        if (!image.live.code().contains(address)) {
            return null;
        }
        Unit unit = byLines.get().unitAt(address);
        return unit != null ? unit : strayRows.get().unitAt(address);
    }

    /** What an address in no unit lacks, which may be in one of an unknown version. */
    public Miss missWithoutUnit(Miss usual) {
        String version = units.get().unknownVersion();
        return version == null ? usual : new Miss(Miss.Reason.DAMAGED_UNIT, version);
    }

    /** Another unit for an address that its owner has no line for: one whose claim is hidden, or that has a row there. */
    public @Nullable Unit otherUnitAt(long address, Unit owner) {
        if (address == 0) {
            return null;
        }
        Unit other = byRange.get().outerUnitAt(address);
        if (other == null || owner.equals(other)) {
            other = unitByLines(address);
        }
        return owner.equals(other) ? null : other;
    }

    public UnitTable table(Unit unit, Detail wanted) {
        return pool.table(unit, wanted);
    }

    /** The same, to look up one address in. */
    public UnitTable table(Unit unit, Detail wanted, long address) {
        return pool.table(unit, wanted, address);
    }

    /** Whether different functions' lines start at this address, which is in this unit. */
    public boolean isFolded(Unit unit, long start) {
        return table(unit, Detail.LINES).isFolded(start)
                || byLines.get().isFolded(start)
                || rangedByLines.get().isFolded(start);
    }

    /** The next address that another unit may own; 0 if there is none. */
    public long nextOwner(long address) {
        long next = byRange.get().nextChange(address);
        return byRange.get().unitAt(address) != null ? next : Unsigned.sooner(next, nextByLines(address));
    }

    private long nextByLines(long address) {
        return Unsigned.sooner(
                byLines.get().nextChange(address), strayRows.get().nextChange(address));
    }

    /** The next address where the tables that answer may say something else; 0 if there is none. */
    public long nextChange(long address) {
        Unit unit = unitAt(address);
        long next = nextOwner(address);
        if (unit != null) {
            UnitTable table = table(unit, Detail.ALL_FUNCTIONS);
            boolean hasLine = table.location(table.rowAt(address)) != null;
            Unit other = hasLine ? null : otherUnitAt(address, unit);
            next = hasLine ? next : Unsigned.sooner(next, nextByLines(address));
            next = Unsigned.sooner(next, table.nextRowStart(address));
            next = other == null
                    ? next
                    : Unsigned.sooner(next, table(other, Detail.ALL_FUNCTIONS).nextRowStart(address));
        }
        return next;
    }

    /** Builds every table, in parallel, and hands each to the visitor with a test of which addresses the unit owns. */
    public void forEachTable(TableVisitor visitor) {
        forEachPassing(this::buildIfItHasCode);
        List<Unit> withCode = unitsWithCode();
        Parallel.forEach(withCode.size(), i -> {
            Unit unit = withCode.get(i);
            visitor.visit(table(unit, Detail.ALL_FUNCTIONS), ownedBy(unit), (i + 1.0) / withCode.size());
        });
    }

    private void buildIfItHasCode(Unit unit, TableBuilder builder) {
        if (unit.statesAddresses) {
            pool.table(unit, Detail.ALL_FUNCTIONS, builder);
        }
    }

    private void forEachPassing(BiConsumer<Unit, TableBuilder> visitor) {
        FirstPass pass = firstPass;
        if (pass != null) {
            pass.forEach(visitor);
        }
    }

    public List<Unit> unitsWithCode() {
        return Stream.concat(units.get().ranged().stream(), byLines.get().units().stream())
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
            } catch (FormatException e) {
                image.noteGap(
                        unit.hasLines()
                                ? new Miss(Miss.Reason.DAMAGED_UNIT, "damaged debug information: " + e.problem())
                                : null);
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
        statementsSize.addAndGet(table.footprint());
        return pool.lend(builder -> builder.readStatements(unit, table, ownedBy(unit)));
    }

    /** The variables of all units, in the units' order. */
    public List<Variable> readVariables() {
        return readVariables((_, _) -> {});
    }

    /** The same, building each unit's table while its entries are at hand. {@code progress} hears from 0 to 1. */
    public List<Variable> readVariablesAndTables(DoubleConsumer progress) {
        return readVariables((unit, builder) -> {
            buildIfItHasCode(unit, builder);
            progress.accept((double) unit.header().end() / image.infoSize());
        });
    }

    private List<Variable> readVariables(BiConsumer<Unit, TableBuilder> first) {
        Map<Unit, List<Variable>> found = new ConcurrentHashMap<>();
        BiConsumer<Unit, TableBuilder> reading = (unit, builder) -> {
            first.accept(unit, builder);
            found.put(unit, builder.readVariables(unit));
        };
        forEachPassing(reading);
        List<Unit> all = units.get().all();
        List<Unit> left = all.stream().filter(unit -> !found.containsKey(unit)).toList();
        Parallel.forEach(
                left.size(),
                i -> pool.lend(builder -> {
                    reading.accept(left.get(i), builder);
                    return builder;
                }));
        return all.stream()
                .flatMap(unit -> found.getOrDefault(unit, List.of()).stream())
                .toList();
    }

    /** Why some unit that was tried could not be read whole; null if all could. */
    public @Nullable Miss gap() {
        return image.gap != null ? image.gap : firstPass == null ? units.get().lack() : null;
    }

    /** Adds the search for every split unit. */
    public Account complete(Account account) {
        // Split units keep their addresses in .debug_addr, so without it a stream is not inflated to look for them.
        return (firstPass != null && !image.sections.has(DebugSection.ADDR))
                        || units.get().splitLinks().isEmpty()
                ? account
                : pool.lend(builder ->
                        image.splitFiles.complete(account, units.get().splitLinks(), Shim.memory()));
    }

    @Override
    public void close() {
        pool.close();
    }
}
