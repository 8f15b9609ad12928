package org.dwarfline.trace;

import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import org.dwarfline.internal.format.ctf.Event;
import org.dwarfline.internal.format.ctf.EventClass;
import org.dwarfline.internal.format.ctf.Fields;
import org.dwarfline.internal.format.ctf.Metadata;
import org.dwarfline.internal.format.ctf.StreamClass;
import org.dwarfline.internal.format.ctf.StructClass;
import org.jspecify.annotations.Nullable;

/** Gives the events of one trace, with all its chunks, to its processes. For one thread at a time. */
final class TraceFeed {
    private static final long SEVERAL = -1;
    /** Each chunk has classes of its own. */
    private static final int MAX_KINDS = 1 << 14;

    final String identity;
    final String host;
    final TracedProcesses processes;

    /** Whether any events have been lost so far. */
    boolean hasLost;

    private final EventFilter filter;
    private final boolean isKernel;
    private final boolean isUserSpace;
    /** Stated by a trace that has buffers for each process. */
    private final long onlyPid;

    private final IdentityHashMap<EventClass, EventKind> kinds = new IdentityHashMap<>();
    private final Set<String> missingContexts = new HashSet<>();
    private @Nullable Metadata chunk;
    private boolean hasStateDump;
    private boolean recordsDumpEnds;
    /** Whether the events that tell of modules say which pid namespace they are from. */
    private boolean knowsNamespaces;
    /** The one that they have said, 0 before any has, or {@link #SEVERAL}. */
    private long onlyNamespace;

    TraceFeed(Metadata trace, TracedModules modules, EventFilter filter) {
        this.filter = filter;
        identity = trace.identity();
        host = String.valueOf(trace.environment("hostname"));
        processes = new TracedProcesses(modules);
        isKernel = "kernel".equals(trace.environment("domain"));
        isUserSpace = "ust".equals(trace.environment("domain"));
        onlyPid = trace.environment("vpid") instanceof Long pid ? pid : TracedEvent.UNKNOWN;
    }

    /** Whether it is worth waiting for a state dump. */
    boolean recordsDumpEnds() {
        return recordsDumpEnds;
    }

    /** Learns what the event says of modules. */
    TracedEvent take(Event event) {
        EventKind kind = kinds.get(event.type());
        if (kind == null) {
            kind = learn(event);
        }
        Fields context = event.commonContext();
        long pid = TracedEvent.integer(context, kind.pid, onlyPid);
        if (pid == TracedEvent.UNKNOWN || isKernel) {
            return new TracedEvent(event, kind, pid, 0, null);
        }
        long stated = TracedEvent.integer(context, kind.namespace, 0);
        long namespace = namespaceOf(kind, stated);
        long id = pid ^ (namespace << Integer.SIZE);
        if (kind.tellsOfModules) {
            Fields payload = event.payload();
            processes.feed(new TraceEvent(kind.name, event.time(), id, 0, payload == null ? _ -> null : payload::get));
        }
        return new TracedEvent(event, kind, pid, stated != 0 ? stated : namespace, processes.process(id));
    }

    /** Containers reuse process ids. Channels may differ in whether they say which one an event is from. */
    private long namespaceOf(EventKind kind, long stated) {
        if (kind.tellsOfModules && stated != 0 && stated != onlyNamespace) {
            onlyNamespace = onlyNamespace == 0 ? stated : SEVERAL;
        }
        return !knowsNamespaces ? 0 : stated != 0 || onlyNamespace == SEVERAL ? stated : onlyNamespace;
    }

    private EventKind learn(Event first) {
        if (!first.trace().equals(chunk)) {
            chunk = first.trace();
            first.trace().streams().forEach(this::learn);
            if (kinds.size() > MAX_KINDS) {
                kinds.clear();
            }
        }
        EventKind kind = new EventKind(first, this, filter);
        kinds.put(first.type(), kind);
        hasStateDump |= kind.name.endsWith("statedump:bin_info") || kind.name.endsWith("statedump:soinfo");
        if (kind.isPicked && kind.ip < 0 && !kind.tellsOfModules && !kind.isOfFunction()) {
            missingContexts.add("ip");
        }
        if (kind.pid < 0 && onlyPid == TracedEvent.UNKNOWN) {
            missingContexts.add("vpid");
        }
        return kind;
    }

    private void learn(StreamClass stream) {
        StructClass context = stream.commonContext();
        for (EventClass type : stream.events().values()) {
            String name = type.name();
            if (name != null && Enricher.tellsOfModules(name)) {
                processes.noteRecorded(name);
                recordsDumpEnds |= name.endsWith("statedump:end");
                knowsNamespaces |= context != null && context.indexOfInteger("pid_ns") >= 0;
            }
        }
    }

    void reportTo(TraceNotes notes) {
        if (isUserSpace) {
            notes.missingContexts.addAll(missingContexts);
            notes.lacksStateDump |= !hasStateDump;
        }
    }
}
