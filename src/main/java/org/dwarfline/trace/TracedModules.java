package org.dwarfline.trace;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.MissException;
import org.jspecify.annotations.Nullable;

/** What the processes of some traces share: modules, tables of them, and places in them. For one thread at a time. */
final class TracedModules {
    private static final int MAX_PLACES = 1 << 17;
    private static final int MAX_TABLES = 1 << 12;

    private final FailableFunction<BinaryId, Binary, MissException> search;
    private final Describer describer;
    private final Map<List<@Nullable Object>, TracedModule> modules = new HashMap<>();
    /** The latest with each list of modules. */
    private final Map<List<TracedModule>, ModuleTable> tables = new HashMap<>();

    private final Runnable countPlace = this::countPlace;
    private int placeCount;

    TracedModules(Symbolizer symbolizer, List<Path> given, boolean fullPaths) {
        search = id -> symbolizer.find(id, given);
        describer = new Describer(fullPaths);
    }

    TracedModule moduleOf(ModuleFacts facts) {
        return modules.computeIfAbsent(facts.key(), _ -> new TracedModule(facts, search, describer));
    }

    /** An equal table, which shares what it can: all with a forked process, and the list with another run. */
    ModuleTable share(ModuleTable table) {
        if (tables.size() >= MAX_TABLES) {
            tables.clear();
        }
        return tables.merge(table.modules(), table, (known, fresh) -> fresh.sharingWith(known));
    }

    Place placeAt(TracedModule module, long offset, Place.Use use, Place.Trust trust) {
        return module.placeAt(offset, use, trust, countPlace);
    }

    private void countPlace() {
        if (++placeCount > Math.max(MAX_PLACES, modules.size())) {
            modules.values().forEach(TracedModule::forgetPlaces);
            placeCount = 0;
        }
    }
}
