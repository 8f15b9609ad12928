package org.dwarfline.internal.collect;

import org.apache.commons.lang3.function.FailableIntConsumer;
import org.dwarfline.internal.concurrent.Parallel;

/**
 * A batch of addresses, sorted and cut into slices for threads. Neighbours share tables and names, so a slice runs
 * from the processor's cache; and different slices need different units, which are then built in parallel.
 */
public final class AddressOrder {
    /** Enough to even out the threads' loads, and few enough that two rarely wait for one unit. */
    private static final int SLICES = 16 * Parallel.width();

    private static final int MIN_SLICE_SIZE = 4;
    private static final long ALONE_NANOS = 1_000_000;

    private final int[] indexes;
    private final int sliceCount;

    public AddressOrder(LongList addresses) {
        indexes = RadixSort.order(addresses);
        sliceCount = Math.max(1, Math.min(SLICES, indexes.length / MIN_SLICE_SIZE));
    }

    public int sliceCount() {
        return sliceCount;
    }

    /** The rank that a slice starts at, which is where the one before it ends. */
    public int sliceStart(int slice) {
        return (int) ((long) indexes.length * slice / sliceCount);
    }

    /** Runs the task for each index of the batch. Threads start only if it proves long enough to pay for them. */
    public <E extends Exception> void forEachInParallel(FailableIntConsumer<E> task) throws E {
        int done = 0;
        for (long start = System.nanoTime(); done < indexes.length && System.nanoTime() - start < ALONE_NANOS; ) {
            task.accept(indexes[done++]);
        }
        int first = done;
        Parallel.forEach(first == indexes.length ? 0 : sliceCount, slice -> {
            for (int rank = Math.max(first, sliceStart(slice)), end = sliceStart(slice + 1); rank < end; rank++) {
                task.accept(indexes[rank]);
            }
        });
    }

    /** Where in the batch the address of this rank is. */
    public int indexAt(int rank) {
        return indexes[rank];
    }
}
