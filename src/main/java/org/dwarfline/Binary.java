package org.dwarfline;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.DoubleConsumer;
import org.apache.commons.lang3.Validate;
import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.internal.cache.CachedBinary;
import org.dwarfline.internal.cache.FileOrigin;
import org.dwarfline.internal.cache.MemoryBudget;
import org.dwarfline.internal.collect.AddressOrder;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.concurrent.Cleanup;
import org.dwarfline.internal.index.IndexFiles;
import org.dwarfline.internal.index.IndexResolver;
import org.dwarfline.internal.index.IndexWriter;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.object.Section;
import org.dwarfline.internal.resolve.DwarfResolver;
import org.dwarfline.internal.resolve.Layout;
import org.dwarfline.internal.resolve.Resolver;
import org.dwarfline.model.Account;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Frame;
import org.dwarfline.model.FunctionMatch;
import org.dwarfline.model.LineMatch;
import org.dwarfline.model.LoadSegment;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SavedIndex;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.SymbolMatch;
import org.dwarfline.model.Text;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/**
 * A program or library that {@link Symbolizer} has opened. Any number of threads may use it.
 *
 * <p>Addresses are link-time addresses, as {@code nm} and {@code objdump} show them, and are unsigned. In a file
 * that is not linked they are offsets in .text, or in its only code section.
 */
public final class Binary implements AutoCloseable {
    private static final Resolution SECTION_NEEDED = new Resolution(
            List.of(), new Miss(Miss.Reason.SECTION_NEEDED, "the file has several code sections; name one"));

    /** Smaller batches usually come in a series. */
    private static final int WHOLE_JOB = 1 << 15;

    private final String name;
    private final Layout layout;
    private final boolean isIndexed;
    private final boolean hasDebugInformation;
    private final Cleaner.Cleanable cleanup;
    private final CachedBinary residence;

    /** With no origin, it stays in memory until it is closed. */
    Binary(String name, Resolver opened, @Nullable FileOrigin origin, MemoryBudget budget) {
        this.name = name;
        layout = new Layout(opened.outline());
        isIndexed = opened instanceof IndexResolver;
        hasDebugInformation = isIndexed || (opened instanceof DwarfResolver resolver && resolver.hasDwarf());
        residence = new CachedBinary(name, opened, origin, budget);
        cleanup = Cleanup.register(this, residence::close);
        residence.moveIn();
    }

    /** Every frame at an address, innermost first. An unknown address gives no frames and a {@code Miss}. */
    public Resolution resolve(long address) {
        if (layout.isLinked()) {
            return layout.shown(resolvePlaced(layout.inTables(address)));
        }
        Section section = layout.sectionAt(address);
        return section == null
                ? unlessClosed(SECTION_NEEDED)
                : resolve(section, address, layout.outline().statedAddress(section));
    }

    /** The same for an offset in a section, which is how code is addressed in an object, kernel module or GPU kernel. */
    public Resolution resolve(String section, long offset) {
        Section found = layout.section(section);
        return found == null ? unlessClosed(DwarfResolver.OUTSIDE_CODE) : resolve(found, offset, 0);
    }

    /** The same for an address that this binary gave. */
    public Resolution resolve(Address address) {
        return address.section() == null ? resolve(address.value()) : resolve(address.section(), address.value());
    }

    /** {@code base} is what the caller takes for the start of the section. */
    private Resolution resolve(Section section, long address, long base) {
        if (!section.holdsCode(address - base)) {
            return unlessClosed(DwarfResolver.OUTSIDE_CODE);
        }
        return layout.shown(resolvePlaced(section.address() + address - base), section, base);
    }

    private Resolution resolvePlaced(long address) {
        try {
            return residence.resolve(address);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private Resolution unlessClosed(Resolution answer) {
        residence.requireOpen();
        return answer;
    }

    /** The answers for many addresses, in their order, found in parallel. */
    public List<Resolution> resolve(long[] addresses) {
        Resolution[] results = new Resolution[addresses.length];

        try {
            return ask(_ -> {
                prepare(addresses, addresses.length >= WHOLE_JOB);
                new AddressOrder(LongList.of(addresses))
                        .forEachInParallel(index -> results[index] = resolve(addresses[index]));
                return List.of(results);
            });
        } catch (UncheckedIOException e) {
            return Collections.nCopies(addresses.length, CachedBinary.lost(e));
        }
    }

    /**
     * Reads what these addresses need, on all processors and in one pass over the file, so that resolving them one at a
     * time is quick. It changes no result. {@link #resolve(long[])} does this by itself.
     *
     * @param isAll whether no other addresses are expected. That saves time and memory now, and any other address then
     *     has its compile unit read again.
     */
    public void prepare(long[] addresses, boolean isAll) {
        long[] inTables = new long[layout.isLinked() ? addresses.length : 0];
        for (int i = 0; i < inTables.length; i++) {
            inTables[i] = layout.inTables(addresses[i]);
        }
        try {
            ask(open -> {
                open.expect(inTables, isAll);
                return open;
            });
        } catch (UncheckedIOException _) {
            // Each look-up says so in its result.
        }
    }

    /** The file, line and column of an address, from the line table alone. */
    public Optional<SourceLocation> locate(long address) {
        if (layout.isLinked()) {
            return locatePlaced(layout.inTables(address));
        }
        Section section = layout.sectionAt(address);
        return locate(section, section == null ? address : layout.offsetIn(section, address));
    }

    /** The same for an offset in a section. */
    public Optional<SourceLocation> locate(String section, long offset) {
        return locate(layout.section(section), offset);
    }

    /** The same for an address that this binary gave. */
    public Optional<SourceLocation> locate(Address address) {
        return address.section() == null ? locate(address.value()) : locate(address.section(), address.value());
    }

    private Optional<SourceLocation> locate(@Nullable Section section, long offset) {
        return locatePlaced(
                section != null && section.holdsCode(offset) ? section.address() + offset : Frame.NO_ADDRESS);
    }

    private Optional<SourceLocation> locatePlaced(long address) {
        return ask(open -> Optional.ofNullable(open.locate(address)));
    }

    /**
     * A path from the frames at an address, as the compiler recorded it: without the compilation directory. It stays
     * whole if it was recorded so, or if only an index is at hand.
     */
    public Text relativePath(long address, Text path) {
        Section section = layout.isLinked() ? null : layout.sectionAt(address);
        long placed =
                section == null ? layout.inTables(address) : section.address() + layout.offsetIn(section, address);
        try {
            return ask(open -> open.dwarf().relativePath(placed, path));
        } catch (IOException _) {
            return path;
        }
    }

    /** The global or static variable that holds an address. The first call reads all units. */
    public Optional<Variable> variableAt(long address) {
        return ask(open -> Optional.ofNullable(layout.isLinked() ? open.variableAt(layout.inTables(address)) : null))
                .map(layout::shown);
    }

    /** The same for an offset in a section. In a file that is not linked, the variable's start is an offset too. */
    public Optional<Variable> variableAt(String section, long offset) {
        Section found = layout.section(section);

        return ask(open -> Optional.ofNullable(
                        found != null && found.holds(offset) ? open.variableAt(found.address() + offset) : null))
                .map(layout::shown);
    }

    /** The same for an address that this binary gave. */
    public Optional<Variable> variableAt(Address address) {
        return address.section() == null ? variableAt(address.value()) : variableAt(address.section(), address.value());
    }

    /** The symbols with this linkage name. There may be several if they are static or versioned. */
    public List<SymbolMatch> symbolsNamed(String symbol) {
        return ask(open -> open.symbolsNamed(symbol)).stream()
                .map(extent -> new SymbolMatch(layout.shown(extent.start()), extent.end() - extent.start()))
                .toList();
    }

    /**
     * Where a debugger would stop for a line. It reads the units that list the file.
     *
     * @param file whole trailing components of the path, such as "net/socket.c"
     * @throws IOException if only an index is at hand
     */
    public LineMatch addressesOf(String file, int line) throws IOException {
        Validate.isTrue(line >= 1, "lines count from 1, so there is no line %d", line);
        return ask(open -> dwarfOf(open).addressesOf(file, line, layout::shown));
    }

    /**
     * The functions with this plain, qualified or linkage name, with all their code. The first call reads all units.
     *
     * @throws IOException if only an index is at hand
     */
    public List<FunctionMatch> functionsNamed(String function) throws IOException {
        return ask(open -> dwarfOf(open).functionsNamed(function, layout::shown));
    }

    /** Saves this binary's answers in one file, which can then be opened in its place. It replaces only an index. */
    public SavedIndex saveIndex(Path file) throws IOException {
        return saveIndex(file, done -> {});
    }

    /** The same, telling the part that is done, from 0 to 1, on any thread. */
    public SavedIndex saveIndex(Path file, DoubleConsumer progress) throws IOException {
        IndexFiles.requireReplaceable(file);
        return ask(open -> write(new IndexWriter(dwarfOf(open), progress), file));
    }

    /** Saves the index in a build-id tree, where every symbolizer with that debug directory finds it. */
    public SavedIndex storeIndex(Path directory) throws IOException {
        return storeIndex(directory, done -> {});
    }

    /** The same, telling the part that is done, from 0 to 1, on any thread. */
    public SavedIndex storeIndex(Path directory, DoubleConsumer progress) throws IOException {
        String id = layout.outline().buildId();
        if (id == null) {
            throw new IOException(name + ": it has no build id to be stored under; save its index as one file");
        }
        return ask(open -> {
            IndexWriter index = new IndexWriter(dwarfOf(open), progress);
            return write(index, IndexFiles.placeIn(directory, id, index.lack() == null));
        });
    }

    private static SavedIndex write(IndexWriter index, Path file) throws IOException {
        IndexFiles.write(index, file);
        return new SavedIndex(file, index.lack());
    }

    /** Whether it answers from DWARF or an index, and not from symbols alone. */
    public boolean hasDebugInformation() {
        return hasDebugInformation;
    }

    /** Whether it answers from an index, which needs the native library only to demangle. */
    public boolean isIndexed() {
        return isIndexed;
    }

    /** Whether a loader may put it at any address. */
    public boolean isPositionIndependent() {
        return layout.outline().isPositionIndependent();
    }

    /** What the file is, where its debug information came from, and every place that was tried. */
    public Account account() {
        return ask(Resolver::account);
    }

    /** The link-time address of a byte of the file, which is what perf records; empty if it is not loaded. */
    public OptionalLong addressOfFileOffset(long offset) {
        return layout.addressOfFileOffset(offset);
    }

    /** The GNU build id, Mach-O UUID or CodeView GUID, in lower-case hexadecimal. */
    public Optional<String> buildId() {
        return Optional.ofNullable(layout.outline().buildId());
    }

    /** As LLVM names it, such as "x86_64". */
    public String architecture() {
        return layout.outline().architecture();
    }

    /** The link-time addresses from its first loaded byte to its last; empty if it is not linked. */
    public AddressRange loadedRange() {
        return layout.loadedRange();
    }

    /** The parts that the loader maps, in the file's order; none if it is not linked. */
    public List<LoadSegment> segments() {
        return layout.segments();
    }

    public boolean hasSection(String section) {
        return layout.section(section) != null;
    }

    /** The size of the binary's addresses: 4 or 8 bytes. */
    public int addressSize() {
        return layout.outline().addressSize();
    }

    /** What to add to a Windows relative address (RVA) before resolving it; 0 for other formats. */
    public long imageBase() {
        return layout.outline().imageBase();
    }

    boolean isClosed() {
        return residence.isClosed();
    }

    /** Keeps this reachable during the call, so that the cleaner does not close what it is using. */
    private <T, E extends Exception> T ask(FailableFunction<Resolver, T, E> question) throws E {
        try {
            return residence.ask(question);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private DwarfResolver dwarfOf(Resolver answers) throws IOException {
        try {
            return answers.dwarf();
        } catch (IOException e) {
            throw FileSource.failure(name, e);
        }
    }

    /**
     * Frees its memory, for every thread that shares it; opening the file again reads it anew. A look-up that is under
     * way finishes or throws {@link IllegalStateException}, as later ones do. Answers already given stay valid.
     */
    @Override
    public void close() {
        cleanup.clean();
    }

    /** The path that it was opened from, or the name given with its image. */
    @Override
    public String toString() {
        return name;
    }
}
