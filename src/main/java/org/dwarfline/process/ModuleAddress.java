package org.dwarfline.process;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.model.Address;

/** An address whose module is known. The locator gives its link-time form, once the module's binary is at hand. */
public record ModuleAddress(NativeModule module, NativeModule.Locator locator, AddressKind kind) {
    /** So many addresses of one module keep all processors busy, and two such modules at once would only take more memory. */
    private static final int MIN_ALONE = 1 << 10;

    /** One whose link-time form is known. */
    public static ModuleAddress of(NativeModule module, Address address, AddressKind kind) {
        return new ModuleAddress(module, _ -> address, kind);
    }

    /**
     * Resolves addresses of any modules at once, and gives the results in their order. It works in parallel, and module
     * by module, so that a binary is read at most once however small the memory budget is.
     */
    public static List<RuntimeResolution> resolveAll(List<ModuleAddress> addresses) {
        Map<NativeModule, IntList> byModule = new LinkedHashMap<>();
        for (int i = 0; i < addresses.size(); i++) {
            byModule.computeIfAbsent(addresses.get(i).module, _ -> new IntList())
                    .add(i);
        }
        RuntimeResolution[] results = new RuntimeResolution[addresses.size()];

        List<Runnable> small = new ArrayList<>();
        for (NativeModule module : NativeModule.inTurn(byModule.keySet())) {
            IntList indexes = Objects.requireNonNull(byModule.get(module));
            if (indexes.size() >= MIN_ALONE) {
                module.resolve(addresses, indexes, results);
            } else {
                small.add(() -> module.resolve(addresses, indexes, results));
            }
        }
        Parallel.forEach(small.size(), i -> small.get(i).run());
        return List.of(results);
    }

    public RuntimeResolution resolve() {
        return module.resolve(locator, kind);
    }
}
