package org.dwarfline.trace;

import java.util.List;
import org.dwarfline.Symbolizer;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.RuntimeAddress;
import org.jspecify.annotations.Nullable;

/**
 * Gives debug information for the events of one LTTng user-space trace that something other than a {@link TraceReader} reads. Feed it the events in order of time; it can then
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

    private final TracedProcesses processes;
    private final boolean ipOnly;

    private Enricher(Builder builder) {
        processes = new TracedProcesses(new TracedModules(builder.symbolizer, List.of(), builder.fullPaths));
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
                || eventName.startsWith("lttng_ust_dl:")
                || eventName.startsWith("ust_baddr_statedump:");
    }

    /** Whether such an event is a function's entry or exit, and so has the function's own address as its ip. */
    static boolean isOfFunction(String eventName) {
        return eventName.startsWith("lttng_ust_cyg_profile");
    }

    /** Feeds an event, and describes it. */
    public synchronized EventInfo enrich(TraceEvent event) {
        feed(event);
        return describe(event);
    }

    /** Learns what an event says of its process's modules. It opens no file. */
    public synchronized void feed(TraceEvent event) {
        if (tellsOfModules(event.name())) {
            processes.feed(event);
        }
    }

    /**
     * Learns that events were lost between two times. From the first on, a library that was loaded with {@code dlopen}
     * before the second has a miss which says that it may have been replaced.
     */
    public synchronized void lost(long from, long to) {
        processes.noteGap(from, to);
    }

    /**
     * Describes an event as things stood at its time; a process's first state dump holds for its earlier events too. One that loads a module has names in that module only once the
     * build id that follows it has been fed.
     */
    public synchronized EventInfo describe(TraceEvent event) {
        if (!isOfFunction(event.name())) {
            return new EventInfo(lookUp(event, event.ip(), Place.Use.TRACEPOINT), null, null);
        }
        DebugInfo ip = lookUp(event, event.ip() != 0 ? event.ip() : event.number("addr", 0), Place.Use.INSTRUCTION);
        return ipOnly
                ? new EventInfo(ip, null, null)
                : new EventInfo(
                        ip,
                        lookUpField(event, "addr", Place.Use.INSTRUCTION),
                        lookUpField(event, "call_site", Place.Use.CALL));
    }

    /** Describes any address of a process, as things stood at a time. */
    public synchronized DebugInfo describe(long vpid, RuntimeAddress address, long time) {
        Place.Use use = address.kind() == AddressKind.RETURN ? Place.Use.CALL : Place.Use.INSTRUCTION;
        return processes
                .process(vpid)
                .placeAt(address.value(), use, time, false)
                .info();
    }

    /** Frees what only earlier times need, so that a long trace takes no more memory than a short one. */
    public synchronized void forgetBefore(long time) {
        processes.forgetBefore(time);
    }

    private @Nullable DebugInfo lookUpField(TraceEvent event, String field, Place.Use use) {
        return event.fields().apply(field) instanceof Number address ? lookUp(event, address.longValue(), use) : null;
    }

    private DebugInfo lookUp(TraceEvent event, long address, Place.Use use) {
        return processes
                .process(event.vpid())
                .placeAt(address, use, event.time(), tellsOfModules(event.name()))
                .info();
    }
}
