package org.dwarfline.internal.cache;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.dwarfline.model.MemoryUse;

/** Keeps a symbolizer's binaries within a number of bytes, by evicting those that were used longest ago. */
public final class MemoryBudget {
    public static final long DEFAULT = -1;

    private static final long MIN_COLLECTED = 32 << 20;

    private final Map<CachedBinary, Long> residents = new HashMap<>();
    private long limit;
    private long used;
    private long peak;
    private long loads;
    private long evictions;
    /** What could not be evicted when the collector was last asked for. */
    private long stranded;

    /** Advances whenever a binary grows, which is as fine as eviction needs time to be. */
    public volatile long epoch;

    public MemoryBudget(long limit) {
        this.limit = limit;
    }

    public synchronized MemoryUse use() {
        return new MemoryUse(used, peak, loads, evictions);
    }

    public synchronized void noteLoad() {
        loads++;
    }

    /** Records a binary's size, and evicts others until all fit. */
    public synchronized void resize(CachedBinary residence) {
        long bytes = residence.size();
        Long before = bytes == 0 ? residents.remove(residence) : residents.put(residence, bytes);
        used += bytes - (before == null ? 0 : before);
        peak = Math.max(peak, used);
        epoch++;
        if (bytes != 0 && isOver()) {
            evictAllBut(residence);
        }
    }

    private boolean isOver() {
        long heap = Runtime.getRuntime().maxMemory();
        // Asking for the container's limit takes as long as a small job.
        if (limit == DEFAULT && used > heap / 4) {
            limit = Math.min(heap / 2, containerLimit() / 3);
        }
        return limit != DEFAULT && used > limit;
    }

    private static long containerLimit() {
        try {
            return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                    .getTotalMemorySize();
        } catch (LinkageError e) {
            // A trimmed runtime has only the heap to go by.
            return Long.MAX_VALUE;
        }
    }

    private void evictAllBut(CachedBinary growing) {
        record Candidate(CachedBinary residence, long lastUse) {}
        List<Candidate> candidates = new ArrayList<>();
        residents.keySet().forEach(residence -> candidates.add(new Candidate(residence, residence.lastUse)));
        candidates.sort(Comparator.comparingLong(Candidate::lastUse));
        long unevictable = 0;
        for (int i = 0; i < candidates.size() && used > limit; i++) {
            CachedBinary oldest = candidates.get(i).residence();
            if (oldest.equals(growing)) {
                continue;
            }
            if (!oldest.canReload()) {
                unevictable += residents.getOrDefault(oldest, 0L);
            } else if (oldest.evict()) {
                used -= Objects.requireNonNull(residents.remove(oldest));
                evictions++;
            }
        }
        collectIfWorthwhile(unevictable);
    }

    /**
     * An image or a replaced file is freed only when the collector finds it unused, and the collector does not feel
     * native memory. So it is asked to look, as the JDK asks for its direct buffers, each time they grow by half a budget.
     */
    private void collectIfWorthwhile(long unevictable) {
        stranded = Math.min(stranded, unevictable);
        if (unevictable - stranded > Math.max(limit / 2, MIN_COLLECTED)) {
            stranded = unevictable;
            System.gc();
        }
    }
}
