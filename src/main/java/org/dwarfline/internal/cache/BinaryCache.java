package org.dwarfline.internal.cache;

import java.io.IOException;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import org.apache.commons.lang3.function.FailableSupplier;
import org.dwarfline.internal.concurrent.SingleFlight;
import org.dwarfline.internal.io.FileIdentity;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.locate.ModuleLocator;
import org.dwarfline.internal.locate.SearchPaths;
import org.dwarfline.internal.resolve.Resolver;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.MemoryUse;
import org.dwarfline.model.MissException;
import org.jspecify.annotations.Nullable;

/**
 * Gives the binary for the file that is at a path now. It remembers a binary for as long as the budget keeps it in memory
 * or a user holds it, and no longer. Safe for any number of threads.
 *
 * @param <H> what users hold
 */
public final class BinaryCache<H> implements AutoCloseable {
    private static final int MAX_ATTEMPTS = 3;

    /** A binary that cannot be collected while this is in hand. */
    private record Held<H>(H holder, CachedBinary binary) implements ModuleLocator.Candidate {
        @Override
        public @Nullable String buildId() {
            return binary.layout().outline().buildId();
        }

        @Override
        public boolean hasDebugInformation() {
            return binary.hasDebugInformation();
        }
    }

    private static final class Entry<H> extends WeakReference<H> {
        final CachedBinary binary;
        final @Nullable FileIdentity version;
        final List<Object> keys;

        Entry(Held<H> held, @Nullable FileIdentity version, List<Object> keys, ReferenceQueue<H> collected) {
            super(held.holder, collected);
            binary = held.binary;
            this.version = version;
            this.keys = keys;
        }
    }

    private final Function<CachedBinary, H> holders;
    private final MemoryBudget budget;
    private final ConcurrentMap<Object, Entry<H>> latest = new ConcurrentHashMap<>();
    private final Set<Entry<H>> all = ConcurrentHashMap.newKeySet();
    private final ReferenceQueue<H> collected = new ReferenceQueue<>();
    private final SingleFlight<Object, Optional<Held<H>>> loading = new SingleFlight<>();
    private volatile boolean closed;

    public BinaryCache(long budgetBytes, Function<CachedBinary, H> holders) {
        this.holders = holders;
        budget = new MemoryBudget(budgetBytes);
    }

    public MemoryUse memoryUse() {
        return budget.use();
    }

    public H open(Opener opener, Path path, @Nullable String architecture) throws IOException {
        return lend(() -> openFile(opener, path, architecture));
    }

    public H find(Opener opener, BinaryId id, List<Path> given) throws MissException {
        return lend(() -> new ModuleLocator<>(id, opener.places(), path -> openFile(opener, path, null))
                .find(given, buildId -> opener.withBuildId(buildId, new ArrayList<>())));
    }

    public H open(Opener opener, String name, ByteBuffer image) throws IOException {
        return lend(() -> {
            Resolver opened;
            try (Reservation room = new Reservation(new WeakReference<>(budget))) {
                opened = opener.open(name, image, room);
            }
            CachedBinary binary = new CachedBinary(name, opened, ImageOrigin.of(opener, name, image, opened), budget);
            Held<H> held = admit(binary, null, List.of());
            budget.strand(binary);
            return held;
        });
    }

    /** A binary's only holder may close it just as it is found. */
    private <E extends Exception> H lend(FailableSupplier<Held<H>, E> search) throws E {
        while (true) {
            requireOpen();
            forgetCollected();
            Held<H> held = search.get();
            if (held.binary.lend()) {
                return held.holder;
            }
        }
    }

    private Held<H> openFile(Opener opener, Path given, @Nullable String architecture) throws IOException {
        List<Path> inBundle = SearchPaths.filesOfDsym(given);
        Path path = inBundle.size() == 1 ? inBundle.getFirst() : given;
        try {
            for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
                if (openVersion(opener, path, architecture, FileIdentity.of(path)) instanceof Held<H> held) {
                    held.binary.searchAgain();
                    return held;
                }
            }
            throw FileSource.changed();
        } catch (IOException e) {
            throw FileSource.failure(path, e);
        }
    }

    /** Null if that version was replaced before it had been read. */
    private @Nullable Held<H> openVersion(Opener opener, Path path, @Nullable String architecture, FileIdentity version)
            throws IOException {
        Path file = version.canonical(path);
        // One that has debug information serves every sysroot, as for the many processes of one container.
        Object anyRoot = Arrays.asList(file, architecture);
        Object ownRoot = Arrays.asList(file, architecture, opener.places().sysroot());
        if (known(anyRoot, version) instanceof Held<H> shared && shared.hasDebugInformation()) {
            return shared;
        }
        if (known(ownRoot, version) instanceof Held<H> own) {
            return own;
        }
        return loading.run(List.of(ownRoot, version), () -> {
                    if (known(ownRoot, version) instanceof Held<H> justLoaded) {
                        return Optional.of(justLoaded);
                    }
                    return read(opener, path, architecture, version)
                            .map(opened -> admit(
                                    new CachedBinary(
                                            path.toString(),
                                            opened,
                                            new FileOrigin(opener, path, file, version, opened),
                                            budget),
                                    version,
                                    opened.hasDebugInformation() ? List.of(ownRoot, anyRoot) : List.of(ownRoot)));
                })
                .orElse(null);
    }

    private @Nullable Held<H> known(Object key, FileIdentity version) {
        Entry<H> entry = latest.get(key);
        H holder = entry == null ? null : entry.get();
        return entry != null && version.equals(entry.version) && !entry.binary.isClosed() && holder != null
                ? new Held<>(holder, entry.binary)
                : null;
    }

    private Optional<Resolver> read(Opener opener, Path path, @Nullable String architecture, FileIdentity version)
            throws IOException {
        requireOpen();
        version.settle();
        try (Reservation room = new Reservation(new WeakReference<>(budget))) {
            Resolver opened = opener.open(path, architecture, null, room);
            if (version.equals(FileIdentity.orNull(path))) {
                return Optional.of(opened);
            }
            opened.close();
        } catch (IOException e) {
            if (version.equals(FileIdentity.orNull(path))) {
                throw e;
            }
        }
        return Optional.empty();
    }

    private Held<H> admit(CachedBinary binary, @Nullable FileIdentity version, List<Object> keys) {
        Held<H> held = new Held<>(holders.apply(binary), binary);
        Entry<H> entry = new Entry<>(held, version, keys, collected);
        binary.admit(held.holder);
        all.add(entry);
        for (Object key : keys) {
            if (latest.put(key, entry) instanceof Entry<H> earlier && !Objects.equals(earlier.version, version)) {
                budget.strand(earlier.binary);
            }
        }
        if (closed) {
            binary.close();
        }
        requireOpen();
        return held;
    }

    private void forgetCollected() {
        while (collected.poll() instanceof Entry<?> entry) {
            all.remove(entry);
            entry.keys.forEach(key -> latest.remove(key, entry));
        }
    }

    public void requireOpen() {
        if (closed) {
            throw closedException();
        }
    }

    private static IllegalStateException closedException() {
        return new IllegalStateException("the symbolizer is closed");
    }

    @Override
    public void close() {
        closed = true;
        loading.failWaiters(closedException());
        all.forEach(entry -> entry.binary.close());
        all.clear();
        latest.clear();
    }
}
