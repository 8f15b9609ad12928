package org.dwarfline.internal.cache;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.model.MemoryUse;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a symbolizer's binaries within a number of bytes, by evicting those that were used longest ago. Its lock guards
 * only its own figures.
 */
public final class MemoryBudget {
    public static final long DEFAULT = -1;

    private static final long MIN_COLLECTED = 32 << 20;

    /** Small binaries are read again in a moment, so even a large budget keeps only so many. */
    private static final int MAX_SMALL = 1024;

    private static final long SMALL_SIZE = 4 << 20;

    private static final class Resident {
        long bytes;

        /** Keeps it for the next user. Null once it is stranded: it cannot be read again, and goes when its users do. */
        @Nullable
        Object holder;
    }

    private record Candidate(CachedBinary binary, long bytes, long lastUse) {}

    private final Map<CachedBinary, Resident> residents = new HashMap<>();
    private volatile long limit;
    private long used;
    private long peak;
    private long loads;
    private long evictions;
    private int smallCount;
    private long stranded;

    /** The least that has been stranded since the collector was last asked for. */
    private long strandedForGood;

    MemoryBudget(long limit) {
        this.limit = limit;
    }

    synchronized MemoryUse use() {
        return new MemoryUse(used, peak, loads, evictions);
    }

    synchronized void noteLoad() {
        loads++;
    }

    /** Records a binary's size, and evicts others until all fit. */
    void resize(CachedBinary binary) {
        if (record(binary)) {
            makeRoom(binary);
        }
    }

    /** Returns whether it has grown. */
    private synchronized boolean record(CachedBinary binary) {
        Resident resident = residents.remove(binary);
        if (resident == null) {
            resident = new Resident();
            resident.holder = binary.holder();
        }
        long before = resident.bytes;
        count(resident, -1);
        resident.bytes = binary.size();
        count(resident, 1);
        if (resident.bytes > 0) {
            residents.put(binary, resident);
        }
        peak = Math.max(peak, used);
        strandedForGood = Math.min(strandedForGood, stranded);
        return resident.bytes > before;
    }

    private void count(Resident resident, int sign) {
        used += sign * resident.bytes;
        stranded += resident.holder == null ? sign * resident.bytes : 0;
        smallCount += resident.holder != null && resident.bytes > 0 && resident.bytes < SMALL_SIZE ? sign : 0;
    }

    /** Stops keeping a binary that nobody can ask for again. */
    synchronized void strand(CachedBinary binary) {
        if (residents.get(binary) instanceof Resident resident) {
            count(resident, -1);
            resident.holder = null;
            count(resident, 1);
        }
    }

    private void makeRoom(CachedBinary growing) {
        // Asking for the container's limit takes as long as a small job.
        if (limit == DEFAULT && use().current() > Runtime.getRuntime().maxMemory() / 4) {
            limit = Math.min(Runtime.getRuntime().maxMemory() / 2, containerLimit() / 3);
        }
        boolean isCrowded = hasMoreSmallThan(MAX_SMALL);
        for (Candidate oldest : isOver() || isCrowded ? oldestFirst() : List.<Candidate>of()) {
            // Going well below the number spares the next few a sort each.
            boolean isInTheWay =
                    isOver() || (isCrowded && oldest.bytes < SMALL_SIZE && hasMoreSmallThan(MAX_SMALL * 7 / 8));
            if (isInTheWay && !oldest.binary.equals(growing)) {
                evict(oldest.binary);
            }
        }
        if (isCollectionDue()) {
            System.gc();
        }
    }

    private void evict(CachedBinary binary) {
        if (!binary.canReload()) {
            strand(binary);
        } else if (binary.evict()) {
            synchronized (this) {
                evictions++;
            }
        }
    }

    private synchronized boolean isOver() {
        return limit != DEFAULT && used > limit;
    }

    private synchronized boolean hasMoreSmallThan(int count) {
        return smallCount > count;
    }

    private synchronized List<Candidate> oldestFirst() {
        List<Candidate> candidates = new ArrayList<>();
        residents.forEach((binary, resident) -> {
            if (resident.holder != null) {
                candidates.add(new Candidate(binary, resident.bytes, binary.lastUse));
            }
        });
        candidates.sort(Comparator.comparingLong(Candidate::lastUse));
        return candidates;
    }

    private static long containerLimit() {
        try {
            return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                    .getTotalMemorySize();
        } catch (LinkageError _) {
            // A trimmed runtime has only the heap to go by.
            return Long.MAX_VALUE;
        }
    }

    /**
     * What is stranded is freed only when the collector finds it unused, and the collector does not feel native memory.
     * So it is asked to look, as the JDK asks for its direct buffers, each time that grows by half a budget.
     */
    private synchronized boolean isCollectionDue() {
        boolean isDue = isOver() && stranded - strandedForGood > Math.max(limit / 2, MIN_COLLECTED);
        strandedForGood = isDue ? stranded : strandedForGood;
        return isDue;
    }
}
