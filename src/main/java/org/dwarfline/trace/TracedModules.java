package org.dwarfline.trace;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.dwarfline.Symbolizer;
import org.dwarfline.process.NativeModule;

/** The distinct modules of a trace. */
final class TracedModules {
    private final Symbolizer symbolizer;
    private final Map<TracedModule, NativeModule> natives = new HashMap<>();
    private final Map<NativeModule, TracedModule> descriptions = new HashMap<>();

    TracedModules(Symbolizer symbolizer) {
        this.symbolizer = symbolizer;
    }

    NativeModule toNative(TracedModule module) {
        NativeModule known = natives.computeIfAbsent(module, first -> first.toNative(symbolizer));
        descriptions.putIfAbsent(known, module);
        return known;
    }

    TracedModule describe(NativeModule module) {
        return Objects.requireNonNull(descriptions.get(module));
    }
}
