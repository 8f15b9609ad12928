package org.dwarfline.trace;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;

/** The modules that a process has now, by address. It is immutable, so that processes can share one or its parts. */
final class ModuleTable {
    static final ModuleTable EMPTY = new ModuleTable(new long[0], new long[0], new TracedModule[0]);

    private final long[] starts;
    /** When each was last announced. */
    private final long[] times;

    private final TracedModule[] modules;

    private ModuleTable(long[] starts, long[] times, TracedModule[] modules) {
        this.starts = starts;
        this.times = times;
        this.modules = modules;
    }

    int size() {
        return starts.length;
    }

    long start(int index) {
        return starts[index];
    }

    /** Older LTTng overstates sizes, so a module also ends where the next starts. */
    long end(int index) {
        long end = starts[index] + modules[index].facts.size();
        return index + 1 < starts.length && Long.compareUnsigned(starts[index + 1], end) < 0 ? starts[index + 1] : end;
    }

    long since(int index) {
        return times[index];
    }

    TracedModule module(int index) {
        return modules[index];
    }

    List<TracedModule> modules() {
        return Arrays.asList(modules);
    }

    /** The last module that starts at or below an address; negative if there is none. */
    int floor(long address) {
        int low = 0;
        for (int high = starts.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (starts[middle] + Long.MIN_VALUE <= address + Long.MIN_VALUE) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }

    /** Negative if no module starts there. */
    int indexOf(long start) {
        int index = floor(start);
        return index >= 0 && starts[index] == start ? index : -1;
    }

    /** With a module at a start that has none. */
    ModuleTable with(long start, long since, TracedModule module) {
        int index = floor(start) + 1;
        return new ModuleTable(
                ArrayUtils.insert(index, starts, start),
                ArrayUtils.insert(index, times, since),
                ArrayUtils.insert(index, modules, module));
    }

    ModuleTable replacing(int index, TracedModule module) {
        TracedModule[] changed = modules.clone();
        changed[index] = module;
        return new ModuleTable(starts, times, changed);
    }

    ModuleTable without(int index) {
        return new ModuleTable(
                ArrayUtils.remove(starts, index), ArrayUtils.remove(times, index), ArrayUtils.remove(modules, index));
    }

    /** For when no earlier time is asked for. Only modules that may be replaced unseen still need their times. */
    ModuleTable withoutPast() {
        long[] kept = new long[times.length];
        Arrays.setAll(kept, i -> modules[i].facts.isDlopened() ? times[i] : Long.MIN_VALUE);
        return new ModuleTable(starts, kept, modules);
    }

    /** An equal one, made of the equal parts of another that has the same modules. */
    ModuleTable sharingWith(ModuleTable other) {
        boolean hasSameStarts = Arrays.equals(starts, other.starts);
        boolean hasSameTimes = Arrays.equals(times, other.times);
        return hasSameStarts && hasSameTimes
                ? other
                : new ModuleTable(
                        hasSameStarts ? other.starts : starts, hasSameTimes ? other.times : times, other.modules);
    }
}
