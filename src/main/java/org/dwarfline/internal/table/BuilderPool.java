package org.dwarfline.internal.table;

import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.commons.lang3.function.FailableFunction;

/** Lends builders to threads, and owns the sections: they are freed when the pool is closed and nobody is building. */
final class BuilderPool implements AutoCloseable {

    private final DebugImage image;
    private final Deque<TableBuilder> idle = new ArrayDeque<>();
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

    private UnitTable build(Unit unit, Detail wanted) {
        synchronized (unit) {
            UnitTable table = unit.built(wanted);
            if (table == null) {
                table = lend(builder -> builder.build(unit, wanted));
                unit.table = table;
            }
            return table;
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
