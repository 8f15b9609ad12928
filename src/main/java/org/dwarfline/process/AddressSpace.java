package org.dwarfline.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.support.Unsigned;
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

    static final RuntimeResolution NOT_MAPPED = new RuntimeResolution(
            null, null, Resolution.missed(new Miss(Miss.Reason.NOT_MAPPED, "no module is mapped at the address")));

    private static final AddressRange EVERYTHING = new AddressRange(0, -1);

    /** Each reaches to the start of the next, and the first starts at 0. */
    private final NavigableMap<Long, Timeline> runs = new TreeMap<>(Long::compareUnsigned);

    /** One with nothing mapped. */
    public AddressSpace() {
        runs.put(0L, new Timeline());
    }

    /** The code in the text of a /proc/PID/maps file. Its paths are those of the symbolizer's sysroot. */
    public static AddressSpace ofMaps(Symbolizer symbolizer, String text) throws IOException {
        return of(MapsEntry.parseAll(text), entry -> entry.module(symbolizer));
    }

    /**
     * The code that a process of this machine has mapped now, with its vDSO and its perf map. Its files are reached even
     * if it runs in a container, or they have been deleted.
     *
     * @throws IOException if there is no such process, or this one may not inspect it
     */
    public static AddressSpace ofProcess(Symbolizer symbolizer, long pid) throws IOException {
        return new LiveProcess(symbolizer, Path.of("/proc/" + pid)).snapshot();
    }

    static AddressSpace of(List<MapsEntry> entries, Function<MapsEntry, NativeModule> modules) {
        AddressSpace space = new AddressSpace();
        for (MapsEntry entry : entries) {
            if (entry.isExecutable() && !entry.path().isEmpty()) {
                space.map(BEGINNING, Mapping.ofFileOffset(modules.apply(entry), entry.range(), entry.offset()));
            }
        }
        return space;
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
    public void unmapAll(long time) {
        unmap(time, EVERYTHING);
    }

    private synchronized void set(long time, AddressRange range, @Nullable Mapping mapping) {
        if (Unsigned.less(range.end(), range.start())) {
            throw new IllegalArgumentException(range + " ends before it starts");
        }
        splitAt(range.start());
        splitAt(range.end());
        runs.subMap(range.start(), range.end()).values().forEach(run -> run.set(time, mapping));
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
        boolean followsGap = false;
        for (Iterator<Timeline> each = runs.values().iterator(); each.hasNext(); ) {
            Timeline run = each.next();
            run.forgetBefore(time);
            if (followsGap && run.isEmpty()) {
                each.remove();
            }
            followsGap = run.isEmpty();
        }
    }

    /** The mapping that held the address's instruction at a time. It opens no file. */
    public synchronized Optional<Mapping> mappingAt(RuntimeAddress address, long time) {
        return Optional.ofNullable(
                runAt(address.value() - address.kind().stepBack()).at(time));
    }

    /** Every frame at the address, as things stood at a time. An unknown address gives a miss. */
    public RuntimeResolution resolve(RuntimeAddress address, long time) {
        Mapping mapping = mappingAt(address, time).orElse(null);
        return mapping == null ? NOT_MAPPED : mapping.resolve(address);
    }

    /** The same, after all changes. */
    public RuntimeResolution resolve(RuntimeAddress address) {
        return resolve(address, LATEST);
    }
}
