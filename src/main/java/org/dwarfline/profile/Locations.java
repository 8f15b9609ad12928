package org.dwarfline.profile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.Numbering;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Resolution;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.FileOffset;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeAddress;
import org.dwarfline.process.RuntimeResolution;
import org.jspecify.annotations.Nullable;

/** Numbers the places that a profile's stacks pass through, so that each is looked up once. */
final class Locations {
    /** That of every address where nothing was mapped. Such values are noise, and must not tell stacks apart. */
    static final int UNKNOWN = 0;

    /** One part of a file, wherever processes mapped it. Its locations have the addresses of the first to do so. */
    private static final class Region {
        final Mapping first;
        final Numbering keys = new Numbering();
        final IntList numbers = new IntList();

        Region(Mapping first) {
            this.first = first;
        }
    }

    private final List<Location> all = new ArrayList<>();
    private final Map<List<Object>, Region> regions = new HashMap<>();
    private final Map<NativeModule, Function<RuntimeAddress, Resolution>> otherSources = new HashMap<>();
    private final Consumer<NativeModule> onUse;

    /** @param onUse hears of a module as soon as it is known that it will be needed */
    Locations(Consumer<NativeModule> onUse) {
        this.onUse = onUse;
        add(new Location(null, RuntimeAddress.exact(0), List.of()));
    }

    /** The number of an address in a mapping. */
    int at(@Nullable Mapping mapping, RuntimeAddress address) {
        if (mapping == null) {
            return UNKNOWN;
        }
        Region region = regionOf(mapping);
        long distance = address.value() - mapping.range().start();
        int key = region.keys.numberOf(distance << 1 | (address.kind() == AddressKind.RETURN ? 1 : 0));
        if (key == region.numbers.size()) {
            RuntimeAddress inFirst = new RuntimeAddress(region.first.range().start() + distance, address.kind());
            region.numbers.add(add(new Location(region.first, inFirst, List.of())));
        }
        return region.numbers.get(key);
    }

    private Region regionOf(Mapping mapping) {
        AddressRange range = mapping.range();
        long origin = mapping.fileOffset().map(FileOffset::value).orElse(range.start());
        return regions.computeIfAbsent(List.of(mapping.module(), origin, range.end() - range.start()), _ -> {
            onUse.accept(mapping.module());
            return new Region(mapping);
        });
    }

    /** Gives it a number of its own. */
    int add(Location location) {
        all.add(location);
        return all.size() - 1;
    }

    Location get(int number) {
        return all.get(number);
    }

    int size() {
        return all.size();
    }

    /** Those that {@link #at} has been given. */
    Stream<NativeModule> modules() {
        return regions.values().stream().map(region -> region.first.module());
    }

    /** Has a list of symbols name what the module's binary cannot. It is asked only after all inputs are read. */
    void fallBack(NativeModule module, Function<RuntimeAddress, Resolution> source) {
        otherSources.put(module, source);
    }

    void resolve() {
        List<Location> pending =
                all.stream().filter(location -> location.resolution == null).toList();
        AddressSpace nothing = new AddressSpace();
        List<RuntimeResolution> results = ModuleAddress.resolveAll(pending.stream()
                .map(each -> each.mapping == null
                        ? nothing.locate(each.address, AddressSpace.LATEST)
                        : each.mapping.locate(each.address))
                .toList());
        for (int i = 0; i < pending.size(); i++) {
            settle(pending.get(i), results.get(i));
        }
    }

    private void settle(Location location, RuntimeResolution result) {
        Function<RuntimeAddress, Resolution> source = otherSources.get(result.module());
        if (!Location.isNamed(result.frames()) && !location.recorded.isEmpty()) {
            location.resolution = new Resolution(location.recorded, result.miss());
        } else if (!Location.isNamed(result.frames()) && source != null && result.address() == null) {
            location.resolution = source.apply(location.address);
        } else {
            location.resolution = result.resolution();
            location.linkAddress = result.address();
        }
    }
}
