package org.dwarfline.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.jspecify.annotations.Nullable;

/**
 * The modules of one process or device, over time. Times are in any one unit, and changes may come in any order. Safe
 * for any number of threads.
 *
 * <pre>{@code
 * AddressSpace space = AddressSpace.ofProcess(symbolizer, pid);
 * space.resolve(RuntimeAddress.returningTo(0x55d0c1e2a149L)).frames();
 * }</pre>
 */
public final class AddressSpace {
    /** The time of a change that has always held. */
    public static final long BEGINNING = Long.MIN_VALUE;

    /** The time after all changes. */
    public static final long LATEST = Long.MAX_VALUE;

    static final ModuleAddress NOT_MAPPED = ModuleAddress.of(NativeModule.NONE, Address.of(0), AddressKind.EXACT);

    /** Each reaches to the start of the next, and the first starts at 0. */
    private final NavigableMap<Long, Timeline> runs = new TreeMap<>(Long::compareUnsigned);

    /** When everything was unmapped. Kept apart, since each would otherwise add to every run. */
    private final Timeline clearings = new Timeline();

    private final @Nullable ProcessMirror mirror;
    private long changeCount;

    /** One with nothing mapped. */
    public AddressSpace() {
        this(null);
    }

    private AddressSpace(@Nullable ProcessMirror mirror) {
        this.mirror = mirror;
        runs.put(0L, new Timeline());
    }

    /** The code in the text of a /proc/PID/maps file. Its paths are those of the symbolizer's sysroot. */
    public static AddressSpace ofMaps(Symbolizer symbolizer, String text) throws IOException {
        AddressSpace space = new AddressSpace();
        for (MapsEntry entry : MapsEntry.parseAll(text)) {
            if (entry.isExecutable() && !entry.path().isEmpty()) {
                space.map(BEGINNING, Mapping.ofFileOffset(entry.module(symbolizer), entry.range(), entry.offset()));
            }
        }
        return space;
    }

    /**
     * The code that a process of this machine has mapped now, with its vDSO and its perf map. Its files are reached even
     * if it runs in a container, or they have been deleted.
     *
     * @throws IOException if there is no such process, or this one may not inspect it
     */
    public static AddressSpace ofProcess(Symbolizer symbolizer, long pid) throws IOException {
        AddressSpace space = new AddressSpace(new ProcessMirror(symbolizer, pid));
        space.refresh();
        return space;
    }

    /**
     * Reads the process of {@link #ofProcess} again, so that what it has loaded or generated since then resolves. Modules
     * that are still mapped stay open.
     *
     * @throws IOException if the process has ended, in which case nothing changes
     * @throws IllegalStateException if this is not of a live process
     */
    public void refresh() throws IOException {
        mirror().refresh(this);
    }

    /** The same from this time on. Earlier times keep what was mapped then. */
    public void refresh(long time) throws IOException {
        mirror().refresh(this, time);
    }

    private ProcessMirror mirror() {
        if (mirror == null) {
            throw new IllegalStateException("only an address space from ofProcess can be refreshed");
        }
        return mirror;
    }

    synchronized void replace(long time, List<Mapping> old, List<Mapping> current) {
        old.forEach(mapping -> unmap(time, mapping.range()));
        current.forEach(mapping -> map(time, mapping));
    }

    /** One with the same mappings and history, as after {@code fork}. It follows no live process. */
    public synchronized AddressSpace copy() {
        AddressSpace copy = new AddressSpace();
        synchronized (copy) {
            runs.forEach((start, run) -> copy.runs.put(start, new Timeline(run)));
            copy.clearings.addAll(clearings);
            copy.changeCount = changeCount;
        }
        return copy;
    }

    /** The mappings of which any part held at a time, by address. It opens no file. */
    public synchronized List<Mapping> mappings(long time) {
        return runs.values().stream()
                .flatMap(run -> Stream.ofNullable(mappingIn(run, time)))
                .distinct()
                .toList();
    }

    /** The same, after all changes. */
    public List<Mapping> mappings() {
        return mappings(LATEST);
    }

    /** From this time on, the mapping takes the place of whatever was in its range. */
    public void map(long time, Mapping mapping) {
        set(time, mapping.range(), mapping);
    }

    /** Maps each function of a perf-PID.map file, in which a JIT compiler lists its code. */
    public void mapGeneratedCode(long time, Path perfMap) throws IOException {
        PerfMap.read(perfMap).forEach(mapping -> map(time, mapping));
    }

    /** From this time on, nothing is in the range. It may be a part of a mapping. */
    public void unmap(long time, AddressRange range) {
        set(time, range, null);
    }

    /** From this time on, nothing is mapped, as after {@code exec}. */
    public synchronized void unmapAll(long time) {
        clearings.add(new Timeline.Change(time, changeCount++, null));
    }

    private synchronized void set(long time, AddressRange range, @Nullable Mapping mapping) {
        if (Unsigned.less(range.end(), range.start())) {
            throw new IllegalArgumentException(range + " ends before it starts");
        }
        splitAt(range.start());
        splitAt(range.end());
        Timeline.Change change = new Timeline.Change(time, changeCount++, mapping);
        Collection<Timeline> covered = runs.subMap(range.start(), range.end()).values();
        covered.forEach(run -> run.add(change));
        joinEqual(covered);
    }

    private static void joinEqual(Collection<Timeline> neighbours) {
        Timeline previous = null;
        for (Iterator<Timeline> each = neighbours.iterator(); each.hasNext(); ) {
            Timeline run = each.next();
            if (previous != null && run.isSameAs(previous)) {
                each.remove();
            }
            previous = run;
        }
    }

    private @Nullable Mapping mappingIn(Timeline run, long time) {
        Timeline.Change change = run.at(time);
        Timeline.Change clearing = clearings.at(time);
        return change == null || (clearing != null && change.isBefore(clearing)) ? null : change.mapping();
    }

    private void splitAt(long address) {
        if (!runs.containsKey(address)) {
            runs.put(address, new Timeline(runAt(address)));
        }
    }

    private Timeline runAt(long address) {
        return Objects.requireNonNull(runs.floorEntry(address)).getValue();
    }

    /** Frees what only earlier times need, so that following a process for long takes no more memory. */
    public synchronized void forgetBefore(long time) {
        runs.values().forEach(run -> run.forgetBefore(time, mappingIn(run, time) != null));
        clearings.forgetBefore(time, true);
        joinEqual(runs.values());
    }

    /** The mapping that held the address's instruction at a time. It opens no file. */
    public synchronized Optional<Mapping> mappingAt(RuntimeAddress address, long time) {
        return Optional.ofNullable(mappingIn(runAt(address.instruction()), time));
    }

    /** The address's module at a time, for resolving it together with those of other times and processes. */
    public ModuleAddress locate(RuntimeAddress address, long time) {
        return mappingAt(address, time).map(mapping -> mapping.locate(address)).orElse(NOT_MAPPED);
    }

    /** Every frame at the address, as things stood at a time. An unknown address gives a miss. */
    public RuntimeResolution resolve(RuntimeAddress address, long time) {
        return locate(address, time).resolve();
    }

    /** The same for many addresses at once, in their order; see {@link ModuleAddress#resolveAll}. */
    public List<RuntimeResolution> resolve(List<RuntimeAddress> addresses, long time) {
        return ModuleAddress.resolveAll(
                addresses.stream().map(address -> locate(address, time)).toList());
    }

    /** The same, after all changes. */
    public List<RuntimeResolution> resolve(List<RuntimeAddress> addresses) {
        return resolve(addresses, LATEST);
    }

    /** The same, after all changes. */
    public RuntimeResolution resolve(RuntimeAddress address) {
        return resolve(address, LATEST);
    }
}
