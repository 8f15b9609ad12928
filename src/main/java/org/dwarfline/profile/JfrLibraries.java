package org.dwarfline.profile;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dwarfline.Binary;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.model.SymbolMatch;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeAddress;

/** Places addresses in the libraries that async-profiler lists. It gives each one's executable mapping, and no build id. */
final class JfrLibraries {
    private final Reading reading;
    private final AddressSpace space = new AddressSpace();
    private final Map<String, NativeModule> modules = new HashMap<>();
    private final Map<String, Integer> locations = new HashMap<>();

    JfrLibraries(Reading reading) {
        this.reading = reading;
    }

    void add(String path, AddressRange range) {
        if (!path.isEmpty() && Unsigned.less(range.start(), range.end())) {
            NativeModule module =
                    modules.computeIfAbsent(path, _ -> reading.modules().module(BinaryId.of(path, null)));
            space.map(AddressSpace.BEGINNING, Mapping.ofCodeSegment(module, range));
        }
    }

    /** The location of an address that the profiler took to be in this function; empty if it is in no library. */
    Optional<Integer> locationAt(long value, String function) {
        RuntimeAddress address = RuntimeAddress.exact(value);
        return space.mappingAt(address, AddressSpace.LATEST)
                .map(mapping -> locations.computeIfAbsent(
                        value + " " + function,
                        _ -> reading.locations()
                                .add(new Location(
                                        verified(mapping, address, function),
                                        address,
                                        List.of(Location.frameNamed(function))))));
    }

    /** The name is all there is to check the file by. */
    private static Mapping verified(Mapping mapping, RuntimeAddress address, String function) {
        Binary binary = mapping.module().binary().orElse(null);
        try {
            List<SymbolMatch> symbols = binary == null ? List.of() : binary.symbolsNamed(function);
            if (binary == null || symbols.isEmpty()) {
                return mapping;
            }
            long linked = mapping.locate(address).locator().in(binary).value();
            if (symbols.stream()
                    .anyMatch(symbol -> symbol.size() == 0
                            || Unsigned.less(linked - symbol.start().value(), symbol.size()))) {
                return mapping;
            }
            throw new MissException(
                    Miss.Reason.BUILD_ID_DIFFERS, "it has " + function + " elsewhere, so it seems to be another build");
        } catch (MissException e) {
            return Mapping.ofImage(NativeModule.missing(mapping.module().name(), e.miss()), mapping.range());
        }
    }
}
