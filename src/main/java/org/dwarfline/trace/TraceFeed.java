package org.dwarfline.trace;

import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.dwarfline.internal.format.ctf.Event;
import org.dwarfline.internal.format.ctf.Fields;
import org.dwarfline.internal.format.ctf.IntegerClass;
import org.dwarfline.internal.format.ctf.Metadata;
import org.dwarfline.internal.format.ctf.StructClass;
import org.jspecify.annotations.Nullable;

/** Gives the events of one trace, with all its chunks, to an enricher. For one thread at a time. */
final class TraceFeed {
    private static final long SEVERAL = -1;

    final Enricher enricher;

    private final String domain;
    /** Stated by a trace that has buffers for each process. */
    private final @Nullable Object onlyProcess;

    private final Set<String> missingContexts = new HashSet<>();
    private boolean hasStateDump;
    /** The pid namespace of the events that tell of modules: 0 if they state none, or {@link #SEVERAL}. */
    private long knownNamespace;

    // Where the contexts are, in the class that was seen last.
    private @Nullable StructClass contextClass;
    private int ip = -1;
    private int vpid = -1;
    private int namespace = -1;

    TraceFeed(Metadata trace, Enricher enricher) {
        this.enricher = enricher;
        domain = String.valueOf(trace.environment("domain"));
        onlyProcess = trace.environment("vpid");
    }

    /** Null if its process is not known. */
    @Nullable
    TraceEvent convert(Event event) {
        Fields context = event.commonContext();
        findContexts(context == null ? null : context.type());
        String name = Objects.requireNonNullElse(event.type().name(), "");
        hasStateDump = hasStateDump || name.equals("lttng_ust_statedump:bin_info");
        Object process = context != null && vpid >= 0 ? context.values()[vpid] : onlyProcess;
        if (ip < 0 && !Enricher.tellsOfModules(name)) {
            missingContexts.add("ip");
        }
        if (process == null) {
            missingContexts.add("vpid");
        }
        if (!(process instanceof Long number) || domain.equals("kernel")) {
            return null;
        }
        Fields payload = event.payload();
        long key = number ^ (namespaceOf(name, valueAt(context, namespace)) << 32);
        return new TraceEvent(
                name, event.time(), key, valueAt(context, ip), payload == null ? _ -> null : payload::get);
    }

    /** Whether the event that was converted last has an address to describe. */
    boolean hadIp() {
        return ip >= 0;
    }

    /** Containers reuse process ids. Channels may differ in whether they say which one an event is from. */
    private long namespaceOf(String eventName, long stated) {
        if (stated != 0 && stated != knownNamespace && Enricher.tellsOfModules(eventName)) {
            knownNamespace = knownNamespace == 0 ? stated : SEVERAL;
        }
        return knownNamespace == SEVERAL || (knownNamespace != 0 && stated != 0) ? stated : knownNamespace;
    }

    private static long valueAt(@Nullable Fields context, int index) {
        return context == null || index < 0 ? 0 : (Long) context.values()[index];
    }

    private void findContexts(@Nullable StructClass type) {
        if (!Objects.equals(type, contextClass)) {
            contextClass = type;
            ip = integerIndex(type, "ip");
            vpid = integerIndex(type, "vpid");
            namespace = integerIndex(type, "pid_ns");
        }
    }

    private static int integerIndex(@Nullable StructClass type, String name) {
        int index = type == null ? -1 : type.indexOf(name);
        return type != null && index >= 0 && type.member(index).type() instanceof IntegerClass ? index : -1;
    }

    void reportTo(TraceNotes notes) {
        if (domain.equals("ust")) {
            notes.missingContexts.addAll(missingContexts);
            notes.lacksStateDump |= !hasStateDump;
        }
    }
}
