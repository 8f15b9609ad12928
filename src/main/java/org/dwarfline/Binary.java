package org.dwarfline;

import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.dwarfline.locate.DebugFiles;
import org.dwarfline.model.Account;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.object.Section;
import org.dwarfline.support.AddressOrder;
import org.dwarfline.support.Cleanup;
import org.dwarfline.support.LongList;
import org.dwarfline.support.Parallel;
import org.dwarfline.support.Unsigned;
import org.dwarfline.table.Resolver;
import org.jspecify.annotations.Nullable;

/**
 * A program or library that {@link Symbolizer} has opened. Any number of threads may use it.
 *
 * <p>Addresses are link-time addresses, as {@code nm} and {@code objdump} show them, and are unsigned. In a file
 * that is not linked they are offsets in .text, or in its only code section. The file is
 * not read again after opening, so it may be changed or deleted.
 */
public final class Binary implements AutoCloseable {
    private static final Resolution SECTION_NEEDED = new Resolution(
            List.of(), new Miss(Miss.Reason.SECTION_NEEDED, "the file has several code sections; name one"));

    private final String name;
    private final Layout layout;
    private final Cleaner.Cleanable cleanup;
    private volatile @Nullable Resolver resolver;

    Binary(String name, DebugFiles files, @Nullable String nativeProblem) throws IOException {
        this.name = name;
        Resolver opened = new Resolver(files, nativeProblem);
        layout = new Layout(files.layout());
        resolver = opened;
        cleanup = Cleanup.register(this, opened::close);
    }

    /** Every frame at an address, innermost first. An unknown address gives no frames and a {@code Miss}. */
    public Resolution resolve(long address) {
        if (layout.isPlaced()) {
            return resolvePlaced(address);
        }
        Section section = layout.mainSection();
        return section == null ? unlessClosed(SECTION_NEEDED) : resolve(section, address);
    }

    /** The same for an offset in a section, which is how code is addressed in an object, kernel module or GPU kernel. */
    public Resolution resolve(String section, long offset) {
        Section found = layout.section(section);
        return found == null ? unlessClosed(Resolver.OUTSIDE_CODE) : resolve(found, offset);
    }

    private Resolution resolve(Section section, long offset) {
        if (!section.isCode() || !Unsigned.less(offset, section.size())) {
            return unlessClosed(Resolver.OUTSIDE_CODE);
        }
        Resolution answer = resolvePlaced(section.address() + offset);
        return layout.isPlaced() ? answer : Layout.relativeTo(section, answer);
    }

    private Resolution resolvePlaced(long address) {
        try {
            return resolver().resolve(address);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private Resolution unlessClosed(Resolution answer) {
        resolver();
        return answer;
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
        return layout.isPlaced() ? locatePlaced(address) : locate(layout.mainSection(), address);
    }

    /** The same for an offset in a section. */
    public Optional<SourceLocation> locate(String section, long offset) {
        return locate(layout.section(section), offset);
    }

    private Optional<SourceLocation> locate(@Nullable Section section, long offset) {
        return locatePlaced(
                section != null && section.isCode() && Unsigned.less(offset, section.size())
                        ? section.address() + offset
                        : Frame.NO_ADDRESS);
    }

    private Optional<SourceLocation> locatePlaced(long address) {
        try {
            return Optional.ofNullable(resolver().locate(address));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** What the file is, where its debug information came from, and every place that was tried. */
    public Account account() {
        try {
            return resolver().account();
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** The link-time address of a byte of the file, which is what perf records; empty if it is not loaded. */
    public OptionalLong addressOfFileOffset(long offset) {
        return layout.addressOfFileOffset(offset);
    }

    public boolean hasSection(String section) {
        return layout.section(section) != null;
    }

    /** The size of the binary's addresses: 4 or 8 bytes. */
    public int addressSize() {
        return layout.addressSize();
    }

    /** What to add to a Windows relative address (RVA) before resolving it; 0 for other formats. */
    public long imageBase() {
        return layout.imageBase();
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
