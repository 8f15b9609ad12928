package org.dwarfline;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.DoubleConsumer;
import org.apache.commons.lang3.Validate;
import org.apache.commons.lang3.function.FailableBiFunction;
import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.internal.cache.CachedBinary;
import org.dwarfline.internal.cache.LoadedBinary;
import org.dwarfline.internal.collect.AddressOrder;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.index.IndexFiles;
import org.dwarfline.internal.index.IndexWriter;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.object.Section;
import org.dwarfline.internal.resolve.DwarfResolver;
import org.dwarfline.internal.resolve.Layout;
import org.dwarfline.internal.resolve.Resolver;
import org.dwarfline.model.Account;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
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
 *
 * <p>It stands for one build, whatever happens to its file. If what it needs of that build can no longer be read,
 * {@code resolve} gives a miss, and the other queries throw: an {@link UncheckedIOException}, where they declare no
 * {@link IOException}. Debug information that was not found is looked for again, within five seconds, when it is next wanted.
 */
public final class Binary implements AutoCloseable {
    /** Smaller batches usually come in a series. */
    private static final int WHOLE_JOB = 1 << 15;

    private final CachedBinary cached;
    private final Layout layout;
    private volatile @Nullable Miss gap;

    /** Keeps the memory budget alive for as long as any of its binaries is. */
    private final Symbolizer symbolizer;

    Binary(CachedBinary cached, Symbolizer symbolizer) {
        this.cached = cached;
        this.symbolizer = symbolizer;
        layout = cached.layout();
    }

    /** Every frame at an address, innermost first. An unknown address gives no frames and a {@code Miss}. */
    public Resolution resolve(long address) {
        return resolveIn(null, address);
    }

    /** The same for an offset in a section, which is how code is addressed in an object, kernel module or GPU kernel. */
    public Resolution resolve(String section, long offset) {
        return resolveIn(section, offset);
    }

    /** The same for an address that this binary gave. */
    public Resolution resolve(Address address) {
        return resolveIn(address.section(), address.value());
    }

    private Resolution resolveIn(@Nullable String section, long address) {
        try {
            return cached.resolve(section, address);
        } finally {
            Reference.reachabilityFence(this);
        }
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
            return Collections.nCopies(addresses.length, CachedBinary.missed(e));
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
        try {
            cached.prepare(addresses, isAll);
        } catch (UncheckedIOException _) {
            // Each look-up says so in its result.
        }
    }

    /** The file, line and column of an address, from the line table alone. */
    public Optional<SourceLocation> locate(long address) {
        return locate(Address.of(address));
    }

    /** The same for an offset in a section. */
    public Optional<SourceLocation> locate(String section, long offset) {
        return locate(new Address(offset, section));
    }

    /** The same for an address that this binary gave. */
    public Optional<SourceLocation> locate(Address address) {
        return ask(loaded -> Optional.ofNullable(loaded.locate(address.section(), address.value())));
    }

    /**
     * A path from the frames at an address, as the compiler recorded it: without the compilation directory. It stays
     * whole if it was recorded so, or if only an index is at hand.
     */
    public Text relativePath(long address, Text path) {
        try {
            return askDwarf((dwarf, shown) -> {
                Section section = shown.isLinked() ? null : shown.sectionAt(address);
                return dwarf.relativePath(
                        section == null
                                ? shown.inTables(address)
                                : section.address() + shown.offsetIn(section, address),
                        path);
            });
        } catch (IOException _) {
            return path;
        }
    }

    /** The global or static variable that holds an address. The first call reads all units. */
    public Optional<Variable> variableAt(long address) {
        return variableAt(Address.of(address));
    }

    /** The same for an offset in a section. In a file that is not linked, the variable's start is an offset too. */
    public Optional<Variable> variableAt(String section, long offset) {
        return variableAt(new Address(offset, section));
    }

    /** The same for an address that this binary gave. */
    public Optional<Variable> variableAt(Address address) {
        return ask(loaded -> {
            Variable variable = loaded.variableAt(address.section(), address.value());
            return withGapOf(loaded.resolver(), Optional.ofNullable(variable));
        });
    }

    /**
     * The symbols with this linkage name. There may be several if they are static or versioned. If there is none, and
     * more than an index is at hand, those that demangle to it, or that differ by ThinLTO's suffix ".llvm.N".
     */
    public List<SymbolMatch> symbolsNamed(String symbol) {
        return ask(loaded -> loaded.symbolsNamed(symbol));
    }

    /**
     * Where a debugger would stop for a line. It reads the units that list the file.
     *
     * @param file whole trailing components of the path, such as "net/socket.c"
     * @throws IOException if only an index is at hand
     */
    public LineMatch addressesOf(String file, int line) throws IOException {
        Validate.isTrue(line >= 1, "lines count from 1, so there is no line %d", line);
        return askDwarf((dwarf, shown) -> withGapOf(dwarf, dwarf.addressesOf(file, line, shown::shown)));
    }

    /**
     * The functions with this plain, qualified or linkage name, with all their code. The first call reads all units.
     *
     * @throws IOException if only an index is at hand
     */
    public List<FunctionMatch> functionsNamed(String function) throws IOException {
        return askDwarf((dwarf, shown) -> withGapOf(dwarf, dwarf.functionsNamed(function, shown::shown)));
    }

    /**
     * Why the results of {@link #addressesOf}, {@link #functionsNamed} and {@link #variableAt} so far may be incomplete: a
     * unit is damaged, or its dwz or split file is missing. The symbolizer's warnings hear of it too, once.
     */
    public Optional<Miss> queryGap() {
        return Optional.ofNullable(gap);
    }

    /** Saves this binary's answers in one file, which can then be opened in its place. It replaces only an index. */
    public SavedIndex saveIndex(Path file) throws IOException {
        return saveIndex(file, done -> {});
    }

    /** The same, telling the part that is done, from 0 to 1, on any thread. */
    public SavedIndex saveIndex(Path file, DoubleConsumer progress) throws IOException {
        IndexFiles.requireReplaceable(file);
        return askDwarf((dwarf, _) -> write(new IndexWriter(dwarf, progress), file));
    }

    /** Saves the index in a build-id tree, where every symbolizer with that debug directory finds it. */
    public SavedIndex storeIndex(Path directory) throws IOException {
        return storeIndex(directory, done -> {});
    }

    /** The same, telling the part that is done, from 0 to 1, on any thread. */
    public SavedIndex storeIndex(Path directory, DoubleConsumer progress) throws IOException {
        String id = layout.outline().buildId();
        if (id == null) {
            throw new IOException(this + ": it has no build id to be stored under; save its index as one file");
        }
        return askDwarf((dwarf, _) -> {
            IndexWriter index = new IndexWriter(dwarf, progress);
            return write(index, IndexFiles.placeIn(directory, id, index.lack() == null));
        });
    }

    private static SavedIndex write(IndexWriter index, Path file) throws IOException {
        IndexFiles.write(index, file);
        return new SavedIndex(file, index.lack());
    }

    /** Whether it answers from DWARF or an index, and not from symbols alone. */
    public boolean hasDebugInformation() {
        cached.searchAgain();
        return cached.hasDebugInformation();
    }

    /** Whether any of its code has a source line. Debug information may have none, as an index of symbols alone does. */
    public boolean hasLines() {
        return ask(LoadedBinary::hasLines);
    }

    /** Whether it answers from an index, which needs the native library only to demangle. */
    public boolean isIndexed() {
        return cached.isIndexed();
    }

    /** Whether a loader may put it at any address. */
    public boolean isPositionIndependent() {
        return layout.outline().isPositionIndependent();
    }

    /** What the file is, where its debug information came from, and every place that was tried. */
    public Account account() {
        return ask(loaded -> loaded.resolver().account());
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
        return cached.isClosed();
    }

    /** Keeps this reachable during the call, so that the cleaner does not close what it is using. */
    private <T, E extends Exception> T ask(FailableFunction<LoadedBinary, T, E> question) throws E {
        try {
            return cached.ask(question);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private <T> T withGapOf(Resolver resolver, T result) {
        Miss found = resolver instanceof DwarfResolver dwarf ? dwarf.gap() : null;
        if (found != null && gap == null) {
            symbolizer.warn(this + ": results may be incomplete: " + found);
        }
        gap = found;
        return result;
    }

    private <T> T askDwarf(FailableBiFunction<DwarfResolver, Layout, T, IOException> query) throws IOException {
        try {
            return ask(loaded -> query.apply(dwarfOf(loaded), loaded.layout()));
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private DwarfResolver dwarfOf(LoadedBinary loaded) throws IOException {
        try {
            return loaded.resolver().dwarf();
        } catch (IOException e) {
            throw FileSource.failure(this, e);
        }
    }

    /**
     * Says that this holder is done with it. If it was given out only once, its memory is freed, and later look-ups throw
     * {@link IllegalStateException}. If it was given out more often, its memory is freed when all have closed it, and it
     * stays usable until its symbolizer is closed. Results that were already given stay valid.
     */
    @Override
    public void close() {
        cached.giveBack();
    }

    /** The path that it was opened from, or the name given with its image. */
    @Override
    public String toString() {
        return cached.toString();
    }
}
