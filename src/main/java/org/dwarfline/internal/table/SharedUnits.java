package org.dwarfline.internal.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.line.UnitHeader;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.object.UnitsOnDisk;
import org.dwarfline.internal.shim.Handle;
import org.dwarfline.internal.shim.Shim;

/**
 * Lets units on disk refer to each other, as they do after LTO and dwz. To libdw it is the whole of .debug_info, but only
 * some pages are in memory: the units' headers, the units being read, and those that another has referred to. Safe for
 * any number of threads.
 */
final class SharedUnits implements AutoCloseable {
    /** Units that are referred to are mostly neighbours, so all that start in a block of this size are read at once. */
    private static final int BLOCK_SIZE = 1 << 18;

    private static final int PAGE_SIZE = 1 << 12;

    private final UnitsOnDisk onDisk;
    private final Storage info;
    final DebugSections sections;
    private final BitSet kept = new BitSet();
    /** An element for each thread that is reading the unit. */
    private final List<Integer> inUse = new ArrayList<>();

    private int headerCount;
    private final AtomicLong keptSize = new AtomicLong();

    SharedUnits(DebugSections others, UnitsOnDisk onDisk) throws IOException {
        this.onDisk = onDisk;
        info = Shim.memory().allocate(onDisk.size());
        Shim.memory().discard(info);
        sections = others.withInfo(info);
    }

    /** In bytes. */
    long footprint() {
        return Math.min(onDisk.size(), keptSize.get() + (long) PAGE_SIZE * onDisk.count());
    }

    /** Puts a unit in its place until {@link #release}. */
    synchronized void use(int unit, Storage bytes) {
        place(unit, bytes);
        inUse.add(unit);
    }

    synchronized void release(int unit) {
        inUse.remove(/* element */ (Integer) unit);
        discardIfUnused(unit);
    }

    /** Puts the units of these entries in their places, for good. */
    synchronized void require(long[] ids, UnitHeader own) throws IOException {
        for (long id : ids) {
            boolean isElsewhere = id == Handle.offsetOf(id) && (id < own.offset() || id >= own.end());
            int unit = isElsewhere ? onDisk.unitAt(id) : -1;
            if (unit >= 0 && !kept.get(unit)) {
                keepBlockOf(unit);
            }
        }
    }

    private void keepBlockOf(int wanted) throws IOException {
        // Without restart points, one pass must serve for all.
        long blockSize = onDisk.isSeekable() ? BLOCK_SIZE : onDisk.size();
        long block = onDisk.start(wanted) / blockSize;
        for (int unit = onDisk.unitAt(block * blockSize);
                onDisk.has(unit) && onDisk.start(unit) / blockSize <= block;
                unit++) {
            if (!kept.get(unit) && (unit == wanted || onDisk.sizeOf(unit) <= blockSize)) {
                keep(unit);
            }
        }
    }

    /** It is checked before it is placed, since a changed file's bytes must not replace a header. */
    private void keep(int unit) throws IOException {
        try (Storage bytes = Shim.memory().allocate(onDisk.sizeOf(unit))) {
            onDisk.read(unit, bytes);
            place(unit, bytes);
        }
        kept.set(unit);
        keptSize.addAndGet(onDisk.sizeOf(unit));
    }

    /** libdw finds a unit through the headers of all before it. */
    private void place(int unit, Storage bytes) {
        for (; headerCount < onDisk.count(); headerCount++) {
            info.put(onDisk.start(headerCount), onDisk.header(headerCount));
        }
        if (!kept.get(unit) && !inUse.contains(unit)) {
            info.put(onDisk.start(unit), bytes);
        }
    }

    private void discardIfUnused(int unit) {
        int header = onDisk.header(unit).length;
        if (!kept.get(unit) && !inUse.contains(unit)) {
            Shim.memory().discard(info.slice(onDisk.start(unit) + header, onDisk.sizeOf(unit) - header));
        }
    }

    @Override
    public void close() {
        info.close();
    }
}
