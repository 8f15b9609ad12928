package org.dwarfline.trace;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import org.dwarfline.Symbolizer;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.RuntimeAddress;
import org.jspecify.annotations.Nullable;

/**
 * Gives debug information for the events of one LTTng user-space trace. Feed it the events in order of time; it can then
 * also answer for any earlier one. Safe for any number of threads.
 *
 * <pre>{@code
 * Enricher enricher = Enricher.create(symbolizer);
 * DebugInfo where = enricher.enrich(new TraceEvent(name, time, vpid, ip, fields)).ip();
 * }</pre>
 */
public final class Enricher {
    /** Settings for an {@link Enricher}. */
    public static final class Builder {
        private final Symbolizer symbolizer;
        private boolean fullPaths;
        private boolean ipOnly;

        private Builder(Symbolizer symbolizer) {
            this.symbolizer = symbolizer;
        }

        /** Whether {@code bin} and {@code src} have whole paths, and not base names. */
        public Builder fullPaths(boolean areFull) {
            fullPaths = areFull;
            return this;
        }

        /** Whether to save the time of resolving the {@code addr} and {@code call_site} of function-tracing events. */
        public Builder ipOnly(boolean isOnly) {
            ipOnly = isOnly;
            return this;
        }

        public Enricher build() {
            return new Enricher(this);
        }
    }

    private enum Use {
        TRACEPOINT,
        CALL,
        INSTRUCTION
    }

    /** An answer that holds for a process until its map changes. */
    private record Remembered(TracedProcess process, long version, long address, Use use, DebugInfo info) {}

    private static final int MAX_REMEMBERED = 1 << 16;
    private static final int MAX_UNPACKED = 256;

    private final TracedModules modules;
    private final Describer describer;
    private final boolean ipOnly;
    private final Map<Long, TracedProcess> processes = new HashMap<>();
    private final Set<TracedProcess> withHistory = new HashSet<>();
    /** Those with no history that are not packed, the longest unused first. */
    private final SequencedSet<TracedProcess> unpacked = new LinkedHashSet<>();

    private final Map<Long, Remembered> remembered = new HashMap<>();

    private Enricher(Builder builder) {
        modules = new TracedModules(builder.symbolizer);
        describer = new Describer(builder.fullPaths);
        ipOnly = builder.ipOnly;
    }

    public static Enricher create(Symbolizer symbolizer) {
        return builder(symbolizer).build();
    }

    public static Builder builder(Symbolizer symbolizer) {
        return new Builder(symbolizer);
    }

    /** Whether events of this name tell of modules, and so must be fed even where their own answers are not wanted. */
    public static boolean tellsOfModules(String eventName) {
        return eventName.startsWith("lttng_ust_statedump:")
                || eventName.startsWith("lttng_ust_lib:")
                || eventName.startsWith("lttng_ust_dl:");
    }

    /** Feeds an event, and describes it. */
    public synchronized EventInfo enrich(TraceEvent event) {
        feed(event);
        return describe(event);
    }

    /** Learns what an event says of its process's modules. It opens no file. */
    public synchronized void feed(TraceEvent event) {
        if (tellsOfModules(event.name())) {
            TracedProcess process = processes.computeIfAbsent(event.vpid(), _ -> new TracedProcess(modules));
            process.observe(event);
            withHistory.add(process);
            unpacked.remove(process);
        }
    }

    /**
     * Describes an event as things stood at its time. One that loads a module has names in that module only once the
     * build id that follows it has been fed.
     */
    public synchronized EventInfo describe(TraceEvent event) {
        TracedProcess process = processes.get(event.vpid());
        // These events have the function's own address as their ip.
        boolean isOfFunction = event.name().startsWith("lttng_ust_cyg_profile");
        Use use = isOfFunction ? Use.INSTRUCTION : Use.TRACEPOINT;
        DebugInfo ip = lookUp(process, event.ip(), use, event.time(), tellsOfModules(event.name()));
        return ipOnly || !isOfFunction
                ? new EventInfo(ip, null, null)
                : new EventInfo(
                        ip,
                        lookUpField(process, event, "addr", Use.INSTRUCTION),
                        lookUpField(process, event, "call_site", Use.CALL));
    }

    /** Describes any address of a process, as things stood at a time. */
    public synchronized DebugInfo describe(long vpid, RuntimeAddress address, long time) {
        Use use = address.kind() == AddressKind.RETURN ? Use.CALL : Use.INSTRUCTION;
        return lookUp(processes.get(vpid), address.value(), use, time, false);
    }

    /** Frees what only earlier times need, so that a long trace takes no more memory than a short one. */
    public synchronized void forgetBefore(long time) {
        for (TracedProcess process : List.copyOf(withHistory)) {
            process.space().forgetBefore(time);
            if (process.lastChange() <= time) {
                withHistory.remove(process);
                noteUnpacked(process);
            }
        }
    }

    private void noteUnpacked(TracedProcess process) {
        unpacked.addLast(process);
        if (unpacked.size() > MAX_UNPACKED) {
            unpacked.removeFirst().pack();
        }
    }

    private @Nullable DebugInfo lookUpField(@Nullable TracedProcess process, TraceEvent event, String field, Use use) {
        return event.fields().apply(field) instanceof Number address
                ? lookUp(process, address.longValue(), use, event.time(), false)
                : null;
    }

    private DebugInfo lookUp(
            @Nullable TracedProcess process, long address, Use use, long time, boolean mayPrecedeBuildId) {
        if (process == null) {
            return Describer.NOT_MAPPED;
        }
        boolean isCurrent = time >= process.lastChange() && !mayPrecedeBuildId;
        Long key = address ^ ((long) process.hashCode() << 32);
        Remembered known = isCurrent ? remembered.get(key) : null;
        if (known != null
                && known.process() == process
                && known.version() == process.version()
                && known.address() == address
                && known.use() == use) {
            return known.info();
        }
        RuntimeAddress runtime =
                use == Use.INSTRUCTION ? RuntimeAddress.exact(address) : RuntimeAddress.returningTo(address);
        if (!withHistory.contains(process)) {
            noteUnpacked(process);
        }
        Mapping mapping = process.space().mappingAt(runtime, time).orElse(null);
        if (mapping == null) {
            return Describer.NOT_MAPPED;
        }
        TracedModule module = modules.describe(mapping.module());
        DebugInfo info = mayPrecedeBuildId && module.awaitsBuildId()
                ? describer.unchecked(mapping, module, address)
                : describer.describe(mapping, module, runtime, use == Use.TRACEPOINT);
        if (isCurrent) {
            if (remembered.size() >= MAX_REMEMBERED) {
                remembered.clear();
            }
            remembered.put(key, new Remembered(process, process.version(), address, use, info));
        }
        return info;
    }
}
