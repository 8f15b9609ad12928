package org.dwarfline.trace;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.DebugLink;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** Follows one process's modules through its state dump and its load and unload events. */
final class TracedProcess {
    /** A module that is mapped now, and when it was last announced. */
    private record Load(TracedModule module, AddressRange range, long time) {}

    private final TracedModules modules;
    private final NavigableMap<Long, Load> loads = new TreeMap<>(Long::compareUnsigned);
    private @Nullable AddressSpace space = new AddressSpace();
    /** The loads of a process that is packed away. */
    private List<Load> packed = List.of();
    /** When the state dump began that is going on, or {@link AddressSpace#LATEST}. */
    private long dumpStart = AddressSpace.LATEST;

    private long version;
    private long lastChange = Long.MIN_VALUE;

    TracedProcess(TracedModules modules) {
        this.modules = modules;
    }

    AddressSpace space() {
        if (space == null) {
            space = new AddressSpace();
            packed.forEach(this::map);
            packed = List.of();
        }
        return Objects.requireNonNull(space);
    }

    /** Drops its history, and shrinks until it is next used. The trace never says that a process has ended. */
    void pack() {
        if (space != null) {
            packed = List.copyOf(loads.values());
            loads.clear();
            space = null;
        }
    }

    /** From this time on, nothing is known to change. */
    long lastChange() {
        return lastChange;
    }

    /** Grows with each change. */
    long version() {
        return version;
    }

    /** dlclose changes nothing, since it also comes when only a count drops. */
    void observe(TraceEvent event) {
        AddressSpace map = space();
        switch (event.name().substring(event.name().indexOf(':') + 1)) {
            case "start" -> {
                loads.clear();
                map.unmapAll(event.time());
                dumpStart = event.time();
            }
            case "end" -> dumpStart = AddressSpace.LATEST;
            // Other threads go on during a state dump, in modules that it has yet to list.
            case "bin_info" -> announce(event, Math.min(dumpStart, event.time()));
            case "load", "dlopen", "dlmopen" -> announce(event, event.time());
            case "unload" -> unload(loads.get(event.number("baddr", 0)), event.time());
            case "build_id", "debug_link" -> complete(event);
            default -> {
                return;
            }
        }
        lastChange = Math.max(lastChange, event.time());
        version++;
    }

    private void announce(TraceEvent event, long time) {
        TracedModule module = TracedModule.of(event);
        AddressRange range = AddressRange.ofSize(event.number("baddr", 0), module.size());
        // The vDSO comes with no size.
        if (!Unsigned.less(range.start(), range.end())) {
            return;
        }
        Load known = loads.get(range.start());
        // A plugin is announced by the loader's events and again by dlopen's.
        if (known != null
                && known.module().path().equals(module.path())
                && known.range().equals(range)) {
            loads.put(range.start(), new Load(known.module(), range, time));
            return;
        }
        // Whatever it overlaps was unloaded, even if the trace does not say so.
        for (Map.Entry<Long, Load> below = loads.lowerEntry(range.end());
                below != null
                        && Unsigned.less(range.start(), below.getValue().range().end());
                below = loads.lowerEntry(range.end())) {
            unload(below.getValue(), time);
        }
        map(new Load(module, range, time));
    }

    private void unload(@Nullable Load load, long time) {
        if (load != null) {
            loads.remove(load.range().start());
            space().unmap(time, load.range());
        }
    }

    /** A build id or debug link holds from the announcement before it. */
    private void complete(TraceEvent event) {
        Load load = loads.get(event.number("baddr", 0));
        if (load == null) {
            return;
        }
        TracedModule module = load.module();
        String id = event.buildId();
        if (event.name().endsWith("debug_link")) {
            module = module.with(
                    module.buildId(), new DebugLink(event.text("filename"), event.number("crc", 0) & 0xffffffffL));
        } else if (!id.isEmpty() && !id.equals(module.buildId())) {
            module = module.with(id, null);
        }
        map(new Load(module, load.range(), load.time()));
    }

    private void map(Load load) {
        NativeModule shared = modules.toNative(load.module());
        loads.put(load.range().start(), new Load(modules.describe(shared), load.range(), load.time()));
        space().map(load.time(), Mapping.ofImage(shared, load.range()));
    }
}
