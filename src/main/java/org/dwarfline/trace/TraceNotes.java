package org.dwarfline.trace;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.dwarfline.internal.format.ctf.Event;
import org.dwarfline.internal.format.ctf.TraceListener;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Shortfall;

/** Says what a trace lacks: losses as they are met, and all else after the last event. For one thread at a time. */
final class TraceNotes implements TraceListener {
    private static final String MODULE_EVENTS = "lttng enable-event -u 'lttng_ust_statedump:*,lttng_ust_lib:*'";
    private static final int MAX_DAMAGE_LINES = 100;

    private final Consumer<String> warnings;
    private final List<String> damage = new ArrayList<>();
    private final Shortfall.Tally shortfalls = new Shortfall.Tally();
    private long damageCount;

    // What the traces were recorded without.
    final Set<String> missingContexts = new TreeSet<>();
    boolean lacksStateDump;

    TraceNotes(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    @Override
    public void lost(long count, String what, Path file, long before) {
        String when = before == Event.NO_TIME
                ? ""
                : " before " + TimeWindow.local(before).toLocalTime();
        warnings.accept(file + ": the tracer discarded " + count + " " + what + when);
    }

    @Override
    public void damaged(String message) {
        if (damageCount++ < MAX_DAMAGE_LINES) {
            damage.add(message);
        }
    }

    void count(DebugInfo info) {
        Miss miss = info.miss();
        if (miss != null && info.src().isEmpty()) {
            shortfalls.add(new Shortfall(Objects.requireNonNullElse(info.module(), "unknown modules"), 1, miss));
        }
    }

    /** Returns whether all of the trace could be read. */
    boolean finish() {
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
        for (Shortfall shortfall : shortfalls.all()) {
            if (!lacksStateDump || shortfall.miss().reason() != Miss.Reason.NOT_MAPPED) {
                warnings.accept(shortfall.describe("event"));
            }
        }
        damage.forEach(warnings);
        if (damageCount > damage.size()) {
            warnings.accept("and " + (damageCount - damage.size()) + " more parts are damaged");
        }
        return damageCount == 0;
    }
}
