package org.dwarfline.trace;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The processes of one trace, and what the trace is known to record and to have lost. For one thread at a time. */
final class TracedProcesses {
    final TracedModules modules;
    final Place notMapped = new Place(null, 0, Place.Use.INSTRUCTION, Place.Trust.SURE);

    private final Map<Long, TracedProcess> processes = new HashMap<>();
    private final Set<TracedProcess> withHistory = new LinkedHashSet<>();
    /** The names of the events that tell of modules, and that the trace records. */
    private final Set<String> recorded = new HashSet<>();
    /** From the start to the end of each time in which such events may be lost. Later starts have later ends. */
    private final NavigableMap<Long, Long> gaps = new TreeMap<>();

    // Most events are of the same process as the one before.
    private long lastId;
    private @Nullable TracedProcess last;

    TracedProcesses(TracedModules modules) {
        this.modules = modules;
    }

    TracedProcess process(long id) {
        if (last == null || id != lastId) {
            last = processes.computeIfAbsent(id, _ -> new TracedProcess(this));
            lastId = id;
        }
        return last;
    }

    /** Takes an event that tells of modules. */
    void feed(TraceEvent event) {
        recorded.add(event.name());
        TracedProcess process = process(event.vpid());
        process.observe(event);
        withHistory.add(process);
    }

    void noteRecorded(String eventName) {
        recorded.add(eventName);
    }

    boolean records(String eventName) {
        return recorded.contains(eventName);
    }

    void noteGap(long from, long to) {
        if (!hasGap(to, from)) {
            for (var later = gaps.ceilingEntry(from);
                    later != null && later.getValue() <= to;
                    later = gaps.ceilingEntry(from)) {
                gaps.remove(later.getKey());
            }
            gaps.put(from, to);
        }
    }

    /** Whether a gap has started by {@code time} that had not ended before {@code since}. */
    boolean hasGap(long since, long time) {
        Map.Entry<Long, Long> latest = gaps.isEmpty() ? null : gaps.floorEntry(time);
        return latest != null && latest.getValue() >= since;
    }

    Place.Trust trustIn(ModuleFacts module, long since, long time, boolean mayPrecedeBuildId) {
        String awaited = module.awaitedEvent();
        if (awaited != null && (mayPrecedeBuildId || records(awaited))) {
            return Place.Trust.UNCHECKED;
        }
        return module.isDlopened() && hasGap(since, time) ? Place.Trust.MAYBE_REPLACED : Place.Trust.SURE;
    }

    void forgetBefore(long time) {
        withHistory.removeIf(process -> process.forgetBefore(time));
        Long latest = gaps.floorKey(time);
        if (latest != null) {
            gaps.headMap(latest).clear();
        }
    }
}
