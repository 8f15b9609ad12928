package org.dwarfline.trace;

import java.util.HashMap;
import java.util.Map;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.DebugLink;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.Mapping;
import org.jspecify.annotations.Nullable;

/**
 * Follows one process's modules through its state dump and its load and unload events. It is small while it has no
 * history, since a trace never says that a process has ended.
 */
final class TracedProcess {
    /** Linux's default limit on mappings allows no more. */
    private static final int MAX_MODULES = 1 << 14;

    private static final long NO_DUMP = Long.MAX_VALUE;

    private record Unloaded(TracedModule module, long since, long until) {}

    /** The modules that are gone, for events from before they went. */
    private record Past(AddressSpace space, Map<Mapping, Unloaded> modules) {}

    private final TracedProcesses trace;
    private ModuleTable table = ModuleTable.EMPTY;
    private @Nullable Past past;
    private long lastChange = Long.MIN_VALUE;

    /** When the state dump began that is going on. */
    private long dumpStart = NO_DUMP;

    private long firstDumpStart = NO_DUMP;
    private boolean hasHadDump;
    /** How far back the first state dump holds: to the last unloading before it. */
    private long firstDumpHoldsFrom = Long.MIN_VALUE;

    private boolean isWorthWaitingFor = true;

    TracedProcess(TracedProcesses trace) {
        this.trace = trace;
    }

    /** Whether a state dump has yet to end that describes this time. */
    boolean awaitsDump(long time) {
        return (!hasHadDump || dumpStart <= time) && isWorthWaitingFor;
    }

    /** Until another state dump starts. */
    void stopWaiting() {
        isWorthWaitingFor = false;
    }

    /** dlclose changes nothing, since it also comes when only a count drops. */
    void observe(TraceEvent event) {
        long time = event.time();
        switch (event.name().substring(event.name().indexOf(':') + 1)) {
            case "start" -> startDump(time);
            case "end" -> {
                dumpStart = NO_DUMP;
                hasHadDump = true;
            }
            case "bin_info", "soinfo" -> announce(event, false);
            case "load", "dlopen", "dlmopen" -> announce(event, true);
            case "unload" -> {
                firstDumpHoldsFrom = time;
                int index = table.indexOf(event.number("baddr", 0));
                if (index >= 0) {
                    unload(index, time);
                }
            }
            case "build_id", "debug_link" -> complete(event);
            default -> {}
        }
        lastChange = Math.max(lastChange, time);
    }

    private void startDump(long time) {
        for (int i = 0; i < table.size(); i++) {
            remember(i, time);
        }
        table = ModuleTable.EMPTY;
        hasHadDump |= dumpStart != NO_DUMP;
        firstDumpStart = Math.min(firstDumpStart, time);
        dumpStart = time;
        isWorthWaitingFor = true;
    }

    private void announce(TraceEvent event, boolean isLoad) {
        ModuleFacts facts = ModuleFacts.of(event, isLoad);
        long start = event.number("baddr", 0);
        // The vDSO comes with no size.
        if (!Unsigned.less(start, start + facts.size())) {
            return;
        }
        int known = table.indexOf(start);
        // A plugin is announced by the loader's events and again by dlopen's.
        if (known >= 0 && isStillThere(known, facts, event.time())) {
            facts = isLoad ? table.module(known).facts.dlopened() : table.module(known).facts;
        }
        boolean hasReplaced = unloadBelow(event, facts, isLoad);
        // Other threads go on during a state dump, and a forked child before its first, in modules yet to be listed.
        long since = isLoad || hasReplaced
                ? event.time()
                : hasHadDump ? Math.min(dumpStart, event.time()) : firstDumpHoldsFrom;
        if (table.size() < MAX_MODULES) {
            table = table.with(start, since, trace.modules.moduleOf(facts));
        }
    }

    private boolean isStillThere(int index, ModuleFacts announced, long time) {
        ModuleFacts known = table.module(index).facts;
        return known.path().equals(announced.path())
                && known.size() == announced.size()
                && !(known.isDlopened() && trace.hasGap(table.since(index), time));
    }

    /** What a module overlaps was unloaded, even if the trace does not say so. Returns whether there was any. */
    private boolean unloadBelow(TraceEvent event, ModuleFacts facts, boolean isLoad) {
        long start = event.number("baddr", 0);
        // The modules of one state dump are all there, and the versions that lack this field overstate sizes.
        boolean isSizeSure = event.has("has_build_id") && !event.has("sopath");
        boolean mayReplace = isLoad || dumpStart == NO_DUMP;
        int before = table.size();
        for (int i = table.floor(start + facts.size() - 1); i >= 0 && Unsigned.less(start, table.end(i)); i--) {
            boolean isPlugin = table.module(i).facts.isDlopened() && !event.has("sopath");
            if (table.start(i) == start || (mayReplace && (isSizeSure || isPlugin))) {
                unload(i, event.time());
            }
        }
        return table.size() < before;
    }

    private void unload(int index, long time) {
        remember(index, time);
        table = table.without(index);
    }

    private void remember(int index, long until) {
        long since = table.since(index);
        if (since >= until) {
            return;
        }
        if (past == null) {
            past = new Past(new AddressSpace(), new HashMap<>());
        }
        TracedModule module = table.module(index);
        AddressRange range = new AddressRange(table.start(index), table.end(index));
        Mapping mapping = Mapping.ofImage(module.mapping.module(), range);
        past.modules().put(mapping, new Unloaded(module, since, until));
        past.space().map(since, mapping);
        // The first dump's start has unmapped what was loaded before it, which the dump then listed again.
        if (since < firstDumpStart && firstDumpStart < until) {
            past.space().map(firstDumpStart, mapping);
        }
        past.space().unmap(until, range);
    }

    /** A build id or debug link holds from the announcement before it. */
    private void complete(TraceEvent event) {
        int index = table.indexOf(event.number("baddr", 0));
        if (index < 0) {
            return;
        }
        ModuleFacts facts = table.module(index).facts;
        String id = event.buildId();
        if (event.name().endsWith("debug_link")) {
            facts = facts.withDebugLink(new DebugLink(event.text("filename"), event.number("crc", 0) & 0xffffffffL));
        } else if (!id.isEmpty() && !id.equals(facts.buildId())) {
            facts = facts.withBuildId(id);
        }
        table = table.replacing(index, trace.modules.moduleOf(facts));
    }

    /** Returns whether it is left with no history. */
    boolean forgetBefore(long time) {
        if (lastChange <= time) {
            past = null;
            table = trace.modules.share(table.withoutPast());
        } else if (past != null) {
            past.space().forgetBefore(time);
            past.modules().values().removeIf(module -> module.until() <= time);
        }
        return lastChange <= time;
    }

    /** {@code mayPrecedeBuildId} is for the events that tell of modules, before it is known if ids are recorded. */
    Place placeAt(long address, Place.Use use, long time, boolean mayPrecedeBuildId) {
        if (past != null && time < lastChange) {
            Mapping mapping = past.space().mappingAt(use.at(address), time).orElse(null);
            Unloaded gone = mapping == null ? null : past.modules().get(mapping);
            if (mapping != null && gone != null) {
                Place.Trust trust = trace.trustIn(gone.module().facts, gone.since(), time, mayPrecedeBuildId);
                return trace.modules.placeAt(
                        gone.module(), address - mapping.range().start(), use, trust);
            }
        }
        long instruction = use == Place.Use.INSTRUCTION ? address : address - 1;
        int index = table.floor(instruction);
        if (index < 0 || time < table.since(index) || !Unsigned.less(instruction, table.end(index))) {
            return trace.notMapped;
        }
        TracedModule module = table.module(index);
        Place.Trust trust = trace.trustIn(module.facts, table.since(index), time, mayPrecedeBuildId);
        return trace.modules.placeAt(module, address - table.start(index), use, trust);
    }
}
