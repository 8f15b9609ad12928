package org.dwarfline.trace;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Shortfall;

/** Says what a trace lacks: losses as they are met, and all else after the last event. */
final class TraceNotes {
    private static final String MODULE_EVENTS = "lttng enable-event -u 'lttng_ust_statedump:*,lttng_ust_lib:*'";
    private static final int MAX_DAMAGE_LINES = 100;

    // What the reading thread has met.
    final Set<String> missingContexts = new TreeSet<>();
    boolean lacksStateDump;
    boolean hasAddresses;
    long discardedEvents;
    long discardedPackets;

    private final List<String> damage = new ArrayList<>();
    private long damageCount;

    // What the writing thread has met.
    private final Shortfall.Tally shortfalls = new Shortfall.Tally();
    private final Map<String, Long> doubted = new LinkedHashMap<>();
    boolean lacksThreads;

    private final Consumer<String> warnings;
    private final TraceClock clock;
    private boolean isFinished;

    TraceNotes(Consumer<String> warnings, TraceClock clock) {
        this.warnings = warnings;
        this.clock = clock;
    }

    void lost(long events, long packets, Path file, long before) {
        discardedEvents += events;
        discardedPackets += packets;
        String what = events > 0 ? events + " events" : packets + " packets";
        String when = before == TracedEvent.NO_TIME
                ? ""
                : " before " + clock.local(before).toLocalTime();
        warnings.accept(file + ": the tracer discarded " + what + when);
    }

    void damaged(String message) {
        if (damageCount++ < MAX_DAMAGE_LINES) {
            damage.add(message);
        }
    }

    List<String> damage() {
        return List.copyOf(damage);
    }

    /** Whether there is nothing to count. LTTng's own events never are, since few have its debug files or want them. */
    static boolean isUnremarkable(TracedEvent event) {
        return event.ip == null || event.kind.tellsOfModules || !event.ip.hasMiss();
    }

    void count(TracedEvent event) {
        DebugInfo info = event.debugInfo();
        Miss miss = info.miss();
        if (miss == null || isUnremarkable(event)) {
            return;
        }
        String module = Objects.requireNonNullElse(info.module(), "unknown modules");
        if (miss.reason() == Miss.Reason.MAYBE_REPLACED) {
            doubted.merge(module, 1L, Long::sum);
        } else if (info.src().isEmpty()) {
            shortfalls.add(new Shortfall(module, 1, miss));
        }
    }

    void finish() {
        if (isFinished) {
            return;
        }
        isFinished = true;
        List<String> commands = new ArrayList<>();
        if (!missingContexts.isEmpty()) {
            commands.add("lttng add-context -u -t " + String.join(" -t ", missingContexts));
        }
        if (lacksStateDump) {
            commands.add(MODULE_EVENTS);
        }
        if (!commands.isEmpty()) {
            warnings.accept("for debug information, record with: " + String.join("; ", commands));
        }
        if (lacksThreads) {
            warnings.accept(
                    "each process is taken to be one thread; to tell threads apart, record with: lttng add-context -u -t vtid");
        }
        for (Shortfall shortfall : shortfalls.all()) {
            if (!lacksStateDump || shortfall.miss().reason() != Miss.Reason.NOT_MAPPED) {
                warnings.accept(shortfall.describe("event"));
            }
        }
        doubted.forEach((module, count) -> warnings.accept(module + ": " + count + (count == 1 ? " event" : " events")
                + " may be misnamed: " + Describer.MAYBE_REPLACED));
        damage.forEach(warnings);
        if (damageCount > damage.size()) {
            warnings.accept("and " + (damageCount - damage.size()) + " more parts are damaged");
        }
    }
}
