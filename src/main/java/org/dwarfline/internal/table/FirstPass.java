package org.dwarfline.internal.table;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.dwarfline.internal.collect.RangeMap;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.object.UnitsOnDisk;
import org.dwarfline.model.Miss;
import org.jspecify.annotations.Nullable;

/**
 * Uses the units of a compressed .debug_info as they stream past for the first time, before the directory of all units
 * can exist. It only builds tables early, which the directory then takes over, so a unit that it leaves out costs
 * just the time to read it again. Safe for any number of threads.
 */
final class FirstPass {
    /** A unit whose bytes are in a builder's buffer, and the addresses that its root claims. */
    private record Passing(Unit unit, RangeOwnership claims) {}

    /** A unit that has passed, with the addresses that its root claims. */
    private record Met(Unit unit, Lazy<RangeMap> claimed) {
        Met(Passing passing) {
            this(passing.unit(), new Lazy<>(() -> passing.claims().settle((_, _) -> RangeOwnership.Referee.UNDECIDED)));
        }
    }

    private final DebugImage image;
    private final UnitsOnDisk onDisk;
    private final BuilderPool pool;
    private final @Nullable Miss commonMiss;
    private final Lazy<UnitHints> hints;
    private final Map<Integer, Met> met = new ConcurrentHashMap<>();
    /** By number. Whoever meets a unit first puts it here, so that it has one table. */
    final ConcurrentMap<Integer, Unit> units = new ConcurrentHashMap<>();

    /** How many units are known to start where the hints say. */
    private volatile int listed;

    private int next;

    FirstPass(DebugImage image, UnitsOnDisk onDisk, BuilderPool pool, @Nullable Miss commonMiss) {
        this.image = image;
        this.onDisk = onDisk;
        this.pool = pool;
        this.commonMiss = commonMiss;
        hints = new Lazy<>(() -> pool.lend(_ -> new UnitHints(image.sections, image.live)));
    }

    /**
     * The unit of an address, found without inflating past it; null if only the directory can tell. A hint holds if it
     * lists every unit up to that one, whose root claims the address, and whose entries have a function there.
     */
    @Nullable
    Unit unitAt(long address) {
        int number = onDisk.isSurveyed() ? RangeMap.NONE : hints.get().unitAt(address);
        if (number == RangeMap.NONE) {
            return null;
        }
        Met found = number < listed ? met.get(number) : null;
        found = found != null ? found : pool.lend(builder -> follow(number, builder));
        if (found == null || found.claimed().get().get(address) == RangeMap.NONE) {
            return null;
        }
        UnitTable table = pool.table(found.unit(), Detail.USUAL_FUNCTIONS, address);
        return table.isInFunction(table.rowAt(address)) ? found.unit() : null;
    }

    private @Nullable Met follow(int number, TableBuilder builder) {
        try {
            for (int unit = listed; unit <= number; unit++) {
                if (!onDisk.has(unit) || onDisk.start(unit) != hints.get().offsetOf(unit)) {
                    return null;
                }
                listed = unit + 1;
            }
            boolean isCheap = onDisk.isSeekable() || number + 1 == onDisk.count();
            Passing passing = isCheap && !met.containsKey(number) ? read(number, builder) : null;
            if (passing != null) {
                pool.table(passing.unit(), Detail.USUAL_FUNCTIONS, builder);
                met.put(number, new Met(passing));
            }
            return met.get(number);
        } catch (IOException _) {
            // The directory meets the same failure, and reports it.
            return null;
        }
    }

    /** Null for a unit that has to wait for the directory: a damaged one, or a skeleton, whose package is not open yet. */
    private @Nullable Passing read(int number, TableBuilder builder) throws IOException {
        Units alone = Units.readOne(image, builder.opener.load(number), number, commonMiss, units);
        return alone.metDamage()
                        || alone.all().size() != 1
                        || !alone.splitLinks().isEmpty()
                ? null
                : new Passing(alone.all().getFirst(), alone.claims);
    }

    /** Builds the tables that are in demand, and stops after the last. */
    void buildFor(Demand demand) {
        run(demand::isMet, (passing, builder) -> {
            Demand.Share share = demand.offer(passing.claims());
            return share == null
                    ? null
                    : () -> {
                        pool.prepare(passing.unit(), share, builder);
                        met.put(passing.unit().number, new Met(passing));
                    };
        });
    }

    /** Hands the units that have not passed yet to the visitor, in parallel, but for a few. */
    void forEach(BiConsumer<Unit, TableBuilder> visitor) {
        run(() -> false, (passing, builder) -> () -> visitor.accept(passing.unit(), builder));
    }

    /**
     * Each thread in turn inflates a unit and plans its work, which it does while another inflates. So a unit stays in
     * one processor's cache from start to end.
     */
    private void run(BooleanSupplier isDone, BiFunction<Passing, TableBuilder, @Nullable Runnable> planner) {
        Parallel.forEach(
                onDisk.isSurveyed() ? 0 : Parallel.width(),
                _ -> pool.lend(builder -> {
                    for (Runnable work; (work = nextWork(builder, isDone, planner)) != null; ) {
                        work.run();
                    }
                    return builder;
                }));
    }

    private synchronized @Nullable Runnable nextWork(
            TableBuilder builder,
            BooleanSupplier isDone,
            BiFunction<Passing, TableBuilder, @Nullable Runnable> planner) {
        try {
            for (next = Math.max(next, onDisk.count() - 1); !isDone.getAsBoolean() && onDisk.has(next); ) {
                int number = next++;
                // dwz makes tens of thousands of tiny units, which have no code.
                Passing passing = onDisk.sizeOf(number) > UnitsOnDisk.HEAD_SIZE ? read(number, builder) : null;
                Runnable work = passing == null ? null : planner.apply(passing, builder);
                if (work != null) {
                    return work;
                }
            }
        } catch (IOException _) {
            // The directory meets the same failure, and reports it.
        }
        return null;
    }
}
