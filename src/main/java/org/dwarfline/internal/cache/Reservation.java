package org.dwarfline.internal.cache;

import java.io.IOException;
import java.lang.ref.WeakReference;
import org.apache.commons.lang3.function.FailableLongConsumer;

/** Room in the budget for a binary that is being read, made before the reading and held until it ends. */
final class Reservation implements FailableLongConsumer<IOException>, AutoCloseable {
    /** Weak, since an index keeps this for the DWARF that it may read later. */
    private final WeakReference<MemoryBudget> budget;

    private long bytes;
    private boolean closed;

    Reservation(WeakReference<MemoryBudget> budget) {
        this.budget = budget;
    }

    /** Makes room for so many more bytes, or refuses what cannot fit in the process. */
    @Override
    public void accept(long more) throws IOException {
        MemoryBudget.requireFit(more);
        makeRoomForTables(more);
    }

    /** The same for what is on the heap, which has a limit of its own. */
    void makeRoomForTables(long more) {
        if (budget.get() instanceof MemoryBudget room) {
            room.reserve(more);
            bytes += more;
            if (closed) {
                close();
            }
        }
    }

    @Override
    public void close() {
        if (budget.get() instanceof MemoryBudget room) {
            room.release(bytes);
        }
        bytes = 0;
        closed = true;
    }
}
