package org.dwarfline.process;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.model.Address;

/** An address whose module is known. The locator gives its link-time form, once the module's binary is at hand. */
public record ModuleAddress(NativeModule module, NativeModule.Locator locator, AddressKind kind) {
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
        List<NativeModule> modules = NativeModule.inTurn(byModule.keySet());
        Parallel.forEach(
                modules.size(),
                i -> modules.get(i).resolve(addresses, Objects.requireNonNull(byModule.get(modules.get(i))), results));
        return List.of(results);
    }

    public RuntimeResolution resolve() {
        return module.resolve(locator, kind);
    }
}
