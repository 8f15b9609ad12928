package org.dwarfline.internal.cache;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.internal.concurrent.Cleanup;
import org.dwarfline.internal.concurrent.Retry;
import org.dwarfline.internal.concurrent.SingleFlight;
import org.dwarfline.internal.index.IndexResolver;
import org.dwarfline.internal.io.FileIdentity;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.resolve.Layout;
import org.dwarfline.internal.resolve.Resolver;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.jspecify.annotations.Nullable;

/**
 * The owner of one build's memory and descriptors. What it has loaded may be evicted between uses, and is then read
 * again; or replaced, when a search that failed finds more. It never holds a lock while it reads or closes.
 */
public final class CachedBinary {
    /** The budget hears of growth in steps of this size, so that most look-ups need not tell it. */
    private static final long STEP = 1 << 16;

    /** A binary with all its tables takes about so many times what it took when it was opened. */
    private static final int GROWTH = 4;

    /** A smaller batch does not pay for a pass of its own over the file. */
    private static final int MIN_OWN_TABLES = 1 << 10;

    /** Advances whenever any binary grows, which is as fine as eviction needs time to be. */
    private static final AtomicLong EPOCH = new AtomicLong();

    /** What was loaded, and how many queries are using it. The binary's lock guards the count. */
    private static final class Load {
        final LoadedBinary binary;
        int pins;

        Load(LoadedBinary binary) {
            this.binary = binary;
        }
    }

    private record Loss(
            UncheckedIOException cause, @Nullable FileIdentity version, long time) {}

    private final String name;
    private final Origin origin;
    private final Layout layout;
    private volatile long openedSize;

    /** Weak, since the cleaner holds this, and the budget holds the {@link #holder} whose end the cleaner waits for. */
    private final WeakReference<MemoryBudget> budget;

    private final SingleFlight<String, Boolean> reloading = new SingleFlight<>();
    private final Retry search = new Retry();
    private final Retry recovery = new Retry();

    private WeakReference<Object> holder = new WeakReference<>(this);
    private volatile @Nullable Load load;
    private volatile @Nullable Loss loss;
    private volatile boolean hasDebugInformation;
    private volatile boolean isIndexed;
    private volatile boolean closed;
    private volatile long reported;

    /** Its size after its last query or shedding. What look-ups have added since is tables. */
    private volatile long sizeAtRest;

    /** Whether it has had to give up memory, so that its tables are unlikely to last until the next batch. */
    private volatile boolean wasSqueezed;

    private long lendings;
    private long returns;

    volatile long lastUse = EPOCH.get();

    /** Takes ownership of the resolver. */
    CachedBinary(String name, Resolver opened, Origin origin, MemoryBudget budget) {
        this.name = name;
        this.origin = origin;
        this.budget = new WeakReference<>(budget);
        layout = new Layout(opened.outline());
        install(new Load(new LoadedBinary(opened, layout)));
    }

    /** Call it once, with the object that users hold. When that is unreachable, this is closed. */
    void admit(Object heldByUsers) {
        holder = new WeakReference<>(heldByUsers);
        Cleanup.register(heldByUsers, this::close);
        noteLoad();
    }

    @Nullable
    Object holder() {
        return holder.get();
    }

    /** What its headers said when it was first read. */
    public Layout layout() {
        return layout;
    }

    public boolean hasDebugInformation() {
        return hasDebugInformation;
    }

    public boolean isIndexed() {
        return isIndexed;
    }

    /** With a section, the address is an offset in it. It takes no lock while the binary is in memory. */
    public Resolution resolve(@Nullable String section, long address) {
        Resolution result = resolveOnce(section, address);
        boolean isWorthRepeating = result.miss() instanceof Miss miss
                && switch (miss.reason()) {
                    case NO_DEBUG_FILE, BUILD_ID_DIFFERS -> searchAgain();
                    case NO_BINARY, DAMAGED_UNIT, DAMAGED_INDEX -> recover();
                    default -> false;
                };
        return isWorthRepeating ? resolveOnce(section, address) : result;
    }

    private Resolution resolveOnce(@Nullable String section, long address) {
        try {
            if (load instanceof Load current) {
                Resolution result = current.binary.resolve(section, address);
                if (noteUse(current)) {
                    shedIfOvergrown(current);
                }
                return result;
            }
        } catch (IllegalStateException | UncheckedIOException _) {
            // It may have been evicted meanwhile, which asking again tells from a close or a failure.
        }
        try {
            return whilePinned(binary -> binary.resolve(section, address));
        } catch (UncheckedIOException e) {
            return missed(e);
        }
    }

    private void shedIfOvergrown(Load used) {
        long tables = reported - sizeAtRest;
        if (budget.get() instanceof MemoryBudget room && room.hasNoRoomFor(tables) && shed(used)) {
            room.noteEviction();
        }
    }

    /**
     * Builds the tables for a batch. Where whole tables would not stay in the budget, it builds just what the batch needs, in
     * place of what the last one needed.
     */
    public void prepare(long[] addresses, boolean isAll) {
        ask(loaded -> {
            boolean isCramped = addresses.length >= MIN_OWN_TABLES
                    && budget.get() instanceof MemoryBudget room
                    && (room.isExceededBy(GROWTH * openedSize)
                            || (wasSqueezed && openedSize >= MemoryBudget.SMALL_SIZE));
            try (Reservation room = new Reservation(budget)) {
                if (isCramped) {
                    loaded.resolver().shed();
                    resize();
                    room.makeRoomForTables(openedSize);
                }
                loaded.expect(addresses, isAll || isCramped);
            }
            return loaded;
        });
    }

    /** Drops its tables, unless a query is using them. Says whether that freed anything. */
    boolean shedIfIdle() {
        Load idle;
        synchronized (this) {
            idle = load instanceof Load current && current.pins == 0 ? current : null;
        }
        return idle != null && shed(idle);
    }

    private boolean shed(Load loaded) {
        sizeAtRest = reported;
        boolean hasFreed = loaded.binary.resolver().shed() > STEP;
        wasSqueezed = true;
        resize();
        sizeAtRest = reported;
        return hasFreed;
    }

    public static Resolution missed(UncheckedIOException e) {
        return Resolution.missed(new Miss(Miss.Reason.NO_BINARY, String.valueOf(e.getMessage())));
    }

    /**
     * Runs a query, during which the binary is not evicted.
     *
     * @throws UncheckedIOException if what it needs cannot be read
     */
    public <T, E extends Exception> T ask(FailableFunction<LoadedBinary, T, E> query) throws E {
        searchAgain();
        try {
            return whilePinned(query);
        } catch (UncheckedIOException e) {
            if (!recover()) {
                throw e;
            }
            return whilePinned(query);
        }
    }

    private <T, E extends Exception> T whilePinned(FailableFunction<LoadedBinary, T, E> query) throws E {
        Load pinned = pin();
        while (pinned == null) {
            pinned = reload();
        }
        try {
            return query.apply(pinned.binary);
        } finally {
            unpin(pinned);
            noteUse(pinned);
            sizeAtRest = reported;
        }
    }

    private synchronized @Nullable Load pin() {
        requireOpen();
        Load current = load;
        if (current != null) {
            current.pins++;
        }
        return current;
    }

    private void unpin(Load pinned) {
        boolean isLastUse;
        synchronized (this) {
            isLastUse = --pinned.pins == 0 && !pinned.equals(load);
        }
        if (isLastUse) {
            pinned.binary.resolver().close();
        }
    }

    /** Reads what was evicted. The thread that read it gets it pinned, so that it is sure to make progress. */
    private @Nullable Load reload() {
        FileIdentity version = origin instanceof FileOrigin file ? file.currentVersion() : null;
        if (loss instanceof Loss known && Objects.equals(known.version, version) && !Retry.isDue(known.time)) {
            throw known.cause;
        }
        AtomicReference<@Nullable Load> read = new AtomicReference<>();
        try {
            reloading.run(name, () -> load == null && replace(read(), read::set));
        } catch (IOException e) {
            String reason = FileSource.failure(name, e).getReason();
            Loss fresh = new Loss(
                    new UncheckedIOException(name + " was evicted from memory, and cannot be read again: " + reason, e),
                    version,
                    System.nanoTime());
            loss = fresh;
            throw fresh.cause;
        }
        return read.get() instanceof Load own ? own : pin();
    }

    private Resolver read() throws IOException {
        try (Reservation room = new Reservation(budget)) {
            return origin.read(room);
        }
    }

    /** Looks again for debug information that was not found, if that is due. Says whether there is more now. */
    public boolean searchAgain() {
        return load instanceof Load current
                && current.binary.resolver().isLacking()
                && search.attempt(() -> renewIf(this::findsMore));
    }

    private boolean findsMore(Resolver resolver) {
        return resolver.findsMore() || origin.opener().hasNewIndex(resolver);
    }

    /** Reads the build again after a failure to read a part of it, if it may have been put back. */
    private boolean recover() {
        return load != null && recovery.attempt(() -> renewIf(resolver -> origin.hasChanged() || findsMore(resolver)));
    }

    private boolean renewIf(Predicate<Resolver> isWorthwhile) {
        Load old = pin();
        if (old == null) {
            return false;
        }
        try {
            if (!isWorthwhile.test(old.binary.resolver())) {
                return false;
            }
            Resolver fresh = read();
            if (hasDebugInformation && !fresh.hasDebugInformation()) {
                fresh.close();
                return false;
            }
            return replace(fresh, this::unpin);
        } catch (IOException _) {
            // What is loaded still says what it lacks.
            return false;
        } finally {
            unpin(old);
        }
    }

    /** Takes ownership of the resolver, and hands it to the taker pinned. Queries that are under way end on the old one. */
    private boolean replace(Resolver fresh, Consumer<Load> taker) {
        Load pinned =
                new Load(new LoadedBinary(fresh, new Layout(fresh.outline().movedTo(layout.outline()))));
        pinned.pins++;
        Load old;
        synchronized (this) {
            old = closed ? null : pin();
            if (!closed) {
                install(pinned);
            }
        }
        if (old != null) {
            unpin(old);
        }
        noteLoad();
        taker.accept(pinned);
        return true;
    }

    private void install(Load fresh) {
        load = fresh;
        loss = null;
        hasDebugInformation = fresh.binary.resolver().hasDebugInformation();
        isIndexed = fresh.binary.resolver() instanceof IndexResolver;
        openedSize = fresh.binary.resolver().footprint();
        sizeAtRest = openedSize;
        search.postpone();
    }

    private void noteLoad() {
        lastUse = EPOCH.incrementAndGet();
        if (budget.get() instanceof MemoryBudget counting) {
            counting.noteLoad();
        }
        resize();
    }

    /** Returns whether its size has changed. */
    private boolean noteUse(Load used) {
        boolean hasChanged = Math.abs(used.binary.resolver().footprint() - reported) > STEP;
        if (hasChanged) {
            lastUse = EPOCH.incrementAndGet();
            resize();
        }
        long now = EPOCH.get();
        if (lastUse != now) {
            lastUse = now;
        }
        return hasChanged;
    }

    private void resize() {
        if (budget.get() instanceof MemoryBudget counting) {
            counting.resize(this);
        }
    }

    /** In bytes; 0 if it is evicted or closed. */
    long size() {
        reported = load instanceof Load current ? current.binary.resolver().footprint() : 0;
        return reported == 0 ? 0 : reported + origin.footprint();
    }

    boolean canReload() {
        return origin.isIntact();
    }

    /** Returns false if it is in use. */
    boolean evict() {
        Load evicted;
        synchronized (this) {
            evicted = load;
            if (evicted == null || evicted.pins > 0) {
                return false;
            }
            load = null;
        }
        evicted.binary.resolver().close();
        resize();
        return true;
    }

    /** Counts one more holder. Returns false if it is closed. */
    synchronized boolean lend() {
        lendings += closed ? 0 : 1;
        return !closed;
    }

    /**
     * A holder is done with it. Holders share one object, so a second call cannot be told from another holder's first.
     * That is why a binary that was ever shared only gives up its memory, and stays usable.
     */
    public void giveBack() {
        boolean isUnused;
        synchronized (this) {
            closed |= lendings == 1;
            returns = Math.min(lendings, returns + 1);
            isUnused = returns == lendings;
        }
        if (closed) {
            close();
        } else if (isUnused && canReload()) {
            evict();
        }
    }

    public boolean isClosed() {
        return closed;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException(name + " is closed");
        }
    }

    /** A query that is under way keeps its memory until it ends. */
    void close() {
        Load dropped;
        synchronized (this) {
            closed = true;
            dropped = load;
            load = null;
            if (dropped != null) {
                dropped.pins++;
            }
        }
        if (dropped != null) {
            unpin(dropped);
            resize();
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
