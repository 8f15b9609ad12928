package org.dwarfline.internal.table;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.function.FailableFunction;

/** Lends builders to threads, and owns the sections: they are freed when the pool is closed and nobody is building. */
final class BuilderPool implements AutoCloseable {

    private final DebugImage image;
    private final Deque<TableBuilder> idle = new ArrayDeque<>();
    private final Set<Unit> withTables = ConcurrentHashMap.newKeySet();
    private int lent;
    private boolean closed;

    BuilderPool(DebugImage image) {
        this.image = image;
    }

    <T, E extends Exception> T lend(FailableFunction<TableBuilder, T, E> work) throws E {
        TableBuilder builder = take();
        try {
            return work.apply(builder);
        } finally {
            giveBack(builder);
        }
    }

    /** The unit's table, built by the first thread that needs it. */
    UnitTable table(Unit unit, Detail wanted) {
        UnitTable table = unit.built(wanted);
        return table != null ? table : build(unit, wanted);
    }

    /** The same for one address, which a table of just some addresses may have. */
    UnitTable table(Unit unit, Detail wanted, long address) {
        UnitTable table = unit.table;
        return table != null && table.detail().covers(wanted) && table.has(address) ? table : build(unit, wanted);
    }

    /** Builds what these addresses need, if the unit has no table yet. One that is asked twice gets a whole table. */
    void prepare(Unit unit, Demand.Share share, TableBuilder builder) {
        synchronized (unit) {
            if (unit.table == null) {
                withTables.add(unit);
                UnitTable table = builder.build(unit, Detail.USUAL_FUNCTIONS, share);
                unit.table = table;
                if (!table.detail().covers(Detail.ALL_FUNCTIONS) && !table.isInFunctions(share.addresses())) {
                    unit.table = builder.build(unit, Detail.ALL_FUNCTIONS, share);
                }
            }
        }
    }

    private UnitTable build(Unit unit, Detail wanted) {
        // A thread that waits for another's table needs no builder.
        synchronized (unit) {
            return lend(builder -> table(unit, wanted, builder));
        }
    }

    /** The same with a builder that is already lent, which may hold the unit's bytes. */
    UnitTable table(Unit unit, Detail wanted, TableBuilder builder) {
        synchronized (unit) {
            UnitTable table = unit.built(wanted);
            if (table == null) {
                table = builder.build(unit, wanted);
                withTables.add(unit);
                unit.table = table;
            }
            return table;
        }
    }

    /** Drops the tables and the builders' buffers. A look-up that has a table keeps it until it ends. */
    void shed() {
        for (Unit unit : List.copyOf(withTables)) {
            synchronized (unit) {
                UnitTable table = unit.table;
                unit.table = null;
                withTables.remove(unit);
                image.footprint.addAndGet(table == null ? 0 : -table.footprint());
                image.allowance.charge(table == null ? 0 : -table.footprint());
            }
        }
        image.forgetSubprograms();
        shedBuilders();
    }

    private synchronized void shedBuilders() {
        idle.forEach(TableBuilder::close);
        idle.clear();
        if (lent == 0) {
            image.shedUnits();
        }
    }

    private synchronized TableBuilder take() {
        if (closed) {
            throw new IllegalStateException("the binary is closed");
        }
        TableBuilder builder = idle.isEmpty() ? new TableBuilder(image) : idle.pop();
        lent++;
        return builder;
    }

    private synchronized void giveBack(TableBuilder builder) {
        lent--;
        idle.push(builder);
        freeIfDone();
    }

    @Override
    public synchronized void close() {
        closed = true;
        freeIfDone();
    }

    private void freeIfDone() {
        if (closed && lent == 0) {
            idle.forEach(TableBuilder::close);
            idle.clear();
            image.close();
        }
    }
}
