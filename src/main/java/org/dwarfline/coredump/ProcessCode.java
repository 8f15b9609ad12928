package org.dwarfline.coredump;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.format.core.CoreFile;
import org.dwarfline.internal.object.Segment;
import org.dwarfline.internal.unwind.Code;
import org.dwarfline.internal.unwind.CodeMap;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Miss;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeAddress;
import org.dwarfline.process.RuntimeResolution;
import org.jspecify.annotations.Nullable;

/** The executable memory of a core: its modules' code, and what the process generated. Immutable. */
final class ProcessCode implements CodeMap {
    private static final NativeModule GENERATED =
            NativeModule.missing("generated code", new Miss(Miss.Reason.NO_BINARY, "it is in no known file"));

    private static final NativeModule UNLISTED = NativeModule.missing(
            "unknown code",
            new Miss(Miss.Reason.NO_BINARY, "the core lists no files, and it is in none that was found"));

    private record Owner(LoadedModule module, Code code) {}

    private final AddressSpace space = new AddressSpace();
    private final Map<NativeModule, Owner> owners = new HashMap<>();

    ProcessCode(CoreFile core, List<LoadedModule> modules) {
        NativeModule other = core.notes().files().isEmpty() ? UNLISTED : GENERATED;
        for (Segment segment : core.memory().segments()) {
            if (segment.executable()) {
                map(other, AddressRange.ofSize(segment.address(), segment.memorySize()), 0);
            }
        }
        for (LoadedModule module : modules) {
            owners.put(module.symbols(), new Owner(module, Code.ofBias(module.frames(), module.bias())));
            module.code().forEach(range -> map(module.symbols(), range, module.bias()));
        }
    }

    private void map(NativeModule module, AddressRange range, long bias) {
        space.map(AddressSpace.BEGINNING, Mapping.ofLinkAddress(module, range, Address.of(range.start() - bias)));
    }

    private @Nullable NativeModule symbolsAt(RuntimeAddress address) {
        Mapping mapping = space.mappingAt(address, AddressSpace.LATEST).orElse(null);
        return mapping == null ? null : mapping.module();
    }

    @Override
    public @Nullable Code at(long address) {
        NativeModule symbols = symbolsAt(RuntimeAddress.exact(address));
        Owner owner = owners.get(symbols);
        return owner != null ? owner.code : symbols != null ? Code.GENERATED : null;
    }

    @Nullable
    LoadedModule moduleAt(RuntimeAddress address) {
        Owner owner = owners.get(symbolsAt(address));
        return owner == null ? null : owner.module;
    }

    /** The core tells a link-time address even where the module's files are missing. */
    List<RuntimeResolution> resolve(List<RuntimeAddress> addresses) {
        List<RuntimeResolution> answers = new ArrayList<>(space.resolve(addresses));
        for (int i = 0; i < answers.size(); i++) {
            RuntimeResolution answer = answers.get(i);
            Owner owner = owners.get(answer.module());
            if (owner != null && answer.address() == null) {
                Address linked = Address.of(addresses.get(i).value() - owner.module.bias());
                answers.set(i, new RuntimeResolution(answer.module(), linked, answer.resolution()));
            }
        }
        return answers;
    }
}
