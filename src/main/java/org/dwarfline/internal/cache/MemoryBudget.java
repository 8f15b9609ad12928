package org.dwarfline.internal.cache;

import java.io.IOException;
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
    private static final long MIN_SHED = 16 << 20;

    /** Small binaries are read again in a moment, so even a large budget keeps only so many. */
    private static final int MAX_SMALL = 1024;

    static final long SMALL_SIZE = 4 << 20;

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
    private long reserved;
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

    /** Refuses a binary that would not fit beside the heap, since the kernel would kill the process for it. */
    static void requireFit(long bytes) throws IOException {
        if (isLarge(bytes)) {
            long room = ProcessMemory.LIMIT - Math.min(Runtime.getRuntime().maxMemory(), ProcessMemory.LIMIT / 2);
            if (bytes > room) {
                throw new IOException("its debug information needs " + (bytes >> 20) + " MiB, and the process has only "
                        + (room >> 20)
                        + " MiB beside the Java heap; give it more memory, or an index that was made elsewhere");
            }
        }
    }

    /** Evicts until so many more bytes fit. The caller releases them. */
    void reserve(long bytes) {
        release(-bytes);
        makeRoom(null);
    }

    synchronized void release(long bytes) {
        reserved -= bytes;
    }

    private static boolean isLarge(long bytes) {
        return bytes > Runtime.getRuntime().maxMemory() / 4;
    }

    /** Whether so many bytes alone are past the budget. */
    boolean isExceededBy(long bytes) {
        if (limit == DEFAULT && isLarge(bytes)) {
            limit = Math.min(Runtime.getRuntime().maxMemory() / 2, ProcessMemory.LIMIT / 3);
        }
        return limit != DEFAULT && bytes > limit;
    }

    /** Whether a binary in use should drop tables of this size. It may keep some, or it would do nothing but build them. */
    boolean hasNoRoomFor(long tables) {
        return tables > MIN_SHED && isOver() && isExceededBy(2 * tables);
    }

    private void makeRoom(@Nullable CachedBinary growing) {
        boolean isCrowded = hasMoreSmallThan(MAX_SMALL);
        for (Candidate oldest : isOver() || isCrowded ? oldestFirst() : List.<Candidate>of()) {
            if (oldest.binary.equals(growing)) {
                continue;
            }
            // Tables are built again sooner than a whole binary is read.
            if (isOver() && oldest.bytes >= SMALL_SIZE && oldest.binary.shedIfIdle()) {
                noteEviction();
            }
            // Going well below the number spares the next few a sort each.
            if (isOver() || (isCrowded && oldest.bytes < SMALL_SIZE && hasMoreSmallThan(MAX_SMALL * 7 / 8))) {
                evict(oldest.binary);
            }
        }
        if (isOver() && isCollectionDue()) {
            System.gc();
        }
    }

    synchronized void noteEviction() {
        evictions++;
    }

    private void evict(CachedBinary binary) {
        if (!binary.canReload()) {
            strand(binary);
        } else if (binary.evict()) {
            noteEviction();
        }
    }

    private boolean isOver() {
        return isExceededBy(wanted());
    }

    private synchronized long wanted() {
        return used + reserved;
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

    /**
     * What is stranded is freed only when the collector finds it unused, and the collector does not feel native memory.
     * So it is asked to look, as the JDK asks for its direct buffers, each time that grows by half a budget.
     */
    private synchronized boolean isCollectionDue() {
        boolean isDue = stranded - strandedForGood > Math.max(limit / 2, MIN_COLLECTED);
        strandedForGood = isDue ? stranded : strandedForGood;
        return isDue;
    }
}
