package org.dwarfline.cli;

import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.dwarfline.ctf.Event;
import org.dwarfline.ctf.Fields;
import org.dwarfline.ctf.IntegerClass;
import org.dwarfline.ctf.Metadata;
import org.dwarfline.ctf.StructClass;
import org.dwarfline.trace.Enricher;
import org.dwarfline.trace.TraceEvent;
import org.jspecify.annotations.Nullable;

/** Gives the events of one trace, with all its chunks, to an enricher. For one thread at a time. */
final class TraceFeed {
    final Enricher enricher;

    private final Metadata trace;
    private final boolean isUserSpace;
    private final boolean isKernel;
    private final Set<String> missingContexts = new HashSet<>();
    private boolean hasStateDump;

    // Where the contexts are, in the class that was seen last.
    private @Nullable StructClass contextClass;
    private int ip = -1;
    private int vpid = -1;
    private int namespace = -1;

    TraceFeed(Metadata trace, Enricher enricher) {
        this.trace = trace;
        this.enricher = enricher;
        isUserSpace = "ust".equals(trace.environment("domain"));
        isKernel = "kernel".equals(trace.environment("domain"));
    }

    /** Null if it lacks the contexts that debug information needs. */
    @Nullable
    TraceEvent convert(Event event) {
        Fields context = event.commonContext();
        StructClass type = context == null ? null : context.type();
        if (!Objects.equals(type, contextClass)) {
            contextClass = type;
            ip = integerIndex("ip");
            vpid = integerIndex("vpid");
            namespace = integerIndex("pid_ns");
        }
        String name = Objects.requireNonNullElse(event.type().name(), "");
        hasStateDump = hasStateDump || name.equals("lttng_ust_statedump:bin_info");
        // A trace with buffers for each process says which one it is of.
        Object process = context != null && vpid >= 0 ? context.values()[vpid] : trace.environment("vpid");
        if (context == null || ip < 0 || !(process instanceof Long number) || isKernel) {
            if (ip < 0) {
                missingContexts.add("ip");
            }
            if (process == null) {
                missingContexts.add("vpid");
            }
            return null;
        }
        long container = namespace < 0 ? 0 : (Long) context.values()[namespace];
        Fields payload = event.payload();
        return new TraceEvent(
                name,
                event.time(),
                number ^ (container << 32),
                (Long) context.values()[ip],
                field -> payload == null ? null : payload.get(field));
    }

    private int integerIndex(String name) {
        int index = contextClass == null ? -1 : contextClass.indexOf(name);
        return contextClass != null && index >= 0 && contextClass.member(index).type() instanceof IntegerClass
                ? index
                : -1;
    }

    void reportTo(TraceNotes notes) {
        if (isUserSpace) {
            missingContexts.forEach(notes::lacksContext);
            if (!hasStateDump) {
                notes.lacksStateDump();
            }
        }
    }
}
