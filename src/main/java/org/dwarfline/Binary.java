package org.dwarfline;

import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.dwarfline.bytes.ByteSource;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.object.ElfFile;
import org.dwarfline.object.Segment;
import org.dwarfline.support.AddressOrder;
import org.dwarfline.support.Cleanup;
import org.dwarfline.support.LongList;
import org.dwarfline.support.Parallel;
import org.dwarfline.table.Resolver;
import org.jspecify.annotations.Nullable;

/**
 * A program or library that {@link Symbolizer} has opened. Any number of threads may use it.
 *
 * <p>Addresses are link-time addresses, as {@code nm} and {@code objdump} show them, and are unsigned. The file is
 * not read again after opening, so it may be changed or deleted.
 */
public final class Binary implements AutoCloseable {
    private final String name;
    private final int addressSize;
    private final List<Segment> segments;
    private final Cleaner.Cleanable cleanup;
    private volatile @Nullable Resolver resolver;

    Binary(String name, ByteSource source, Symbolizer owner) throws IOException {
        this.name = name;
        ElfFile file = new ElfFile(source);
        addressSize = file.addressSize();
        segments = file.segments();
        Resolver opened = new Resolver(file, owner.nativeProblem().orElse(null));
        resolver = opened;
        cleanup = Cleanup.register(this, opened::close);
    }

    /** Every frame at an address, innermost first. An unknown address gives no frames and a {@code Miss}. */
    public Resolution resolve(long address) {
        try {
            return resolver().resolve(address);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** The answers for many addresses, in their order, found in parallel. */
    public List<Resolution> resolve(long[] addresses) {
        Resolution[] answers = new Resolution[addresses.length];
        AddressOrder order = new AddressOrder(LongList.of(addresses));
        Parallel.forEach(order.sliceCount(), slice -> {
            for (int rank = order.sliceStart(slice); rank < order.sliceStart(slice + 1); rank++) {
                int index = order.indexAt(rank);
                answers[index] = resolve(addresses[index]);
            }
        });
        return List.of(answers);
    }

    /** The file, line and column of an address, from the line table alone. */
    public Optional<SourceLocation> locate(long address) {
        try {
            return Optional.ofNullable(resolver().locate(address));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** The link-time address of a byte of the file, which is what perf records; empty if it is not loaded. */
    public OptionalLong addressOfFileOffset(long offset) {
        for (Segment segment : segments) {
            if (segment.holdsOffset(offset)) {
                return OptionalLong.of(segment.address() + (offset - segment.offset()));
            }
        }
        return OptionalLong.empty();
    }

    /** The size of the binary's addresses: 4 or 8 bytes. */
    public int addressSize() {
        return addressSize;
    }

    boolean isClosed() {
        return resolver == null;
    }

    private Resolver resolver() {
        Resolver open = resolver;
        if (open == null) {
            throw new IllegalStateException(name + " is closed");
        }
        return open;
    }

    /**
     * Frees its memory, for every thread that shares it; opening the file again reads it anew. A look-up that is under
     * way finishes or throws {@link IllegalStateException}, as later ones do. Answers already given stay valid.
     */
    @Override
    public void close() {
        resolver = null;
        cleanup.clean();
    }

    /** The path that it was opened from, or the name given with its image. */
    @Override
    public String toString() {
        return name;
    }
}
