package org.dwarfline.internal.collect;

import org.apache.commons.lang3.function.FailableIntConsumer;
import org.dwarfline.internal.concurrent.Parallel;

/**
 * A batch of addresses, sorted and cut into slices for threads. Neighbours share tables and names, so a slice runs
 * from the processor's cache; and different slices need different units, which are then built in parallel.
 */
public final class AddressOrder {

    private final int[] indexes;
    private final int sliceCount;

    public AddressOrder(LongList addresses) {
        indexes = RadixSort.order(addresses);
        sliceCount = Parallel.sliceCount(indexes.length);
    }

    public int sliceCount() {
        return sliceCount;
    }

    /** The rank that a slice starts at, which is where the one before it ends. */
    public int sliceStart(int slice) {
        return (int) ((long) indexes.length * slice / sliceCount);
    }

    /** Runs the task for each index of the batch. */
    public <E extends Exception> void forEachInParallel(FailableIntConsumer<E> task) throws E {
        Parallel.forEachIfWorthwhile(indexes.length, rank -> task.accept(indexes[rank]));
    }

    /** Where in the batch the address of this rank is. */
    public int indexAt(int rank) {
        return indexes[rank];
    }
}
