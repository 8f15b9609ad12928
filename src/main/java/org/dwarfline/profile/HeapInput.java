package org.dwarfline.profile;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.format.heap.HeapProfile;
import org.dwarfline.internal.locate.ModuleLocator;
import org.dwarfline.model.BinaryId;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.MapsEntry;
import org.dwarfline.process.RuntimeAddress;
import org.dwarfline.profile.Samples.ValueType;

/** The heap profiles of jemalloc and gperftools. */
final class HeapInput implements InputKind {
    private static final List<ValueType> TYPES = List.of(
            new ValueType("alloc_objects", "count"),
            new ValueType("alloc_space", "bytes"),
            new ValueType("inuse_objects", "count"),
            new ValueType("inuse_space", "bytes"));

    @Override
    public boolean recognizes(Input input) {
        return HeapProfile.recognizes(input.head);
    }

    @Override
    public Samples read(Input input, Reading reading) throws IOException {
        reading.requireNoPids();
        Samples samples = new Samples(TYPES, reading.chosenAmong(TYPES, TYPES.size() - 1));
        HeapProfile profile = HeapProfile.read(input.stream());
        if (profile.maps().isEmpty()) {
            reading.notes()
                    .accept("it has no MAPPED_LIBRARIES, as if it was cut short; these are the samples that it has");
        }
        if (profile.unreadLines() > 0) {
            reading.notes().accept(profile.unreadLines() + " lines are damaged, and were left out");
        }
        AddressSpace space = spaceOf(profile.maps(), reading.modules());
        for (HeapProfile.Allocations allocations : profile.allocations()) {
            IntList stack = new IntList();
            for (long value : allocations.stack()) {
                RuntimeAddress address = RuntimeAddress.returningTo(value);
                stack.add(reading.locations()
                        .at(space.mappingAt(address, AddressSpace.LATEST).orElse(null), address));
            }
            samples.add(stack, 1, allocations.values());
        }
        return samples;
    }

    private static AddressSpace spaceOf(List<String> maps, Modules modules) {
        AddressSpace space = new AddressSpace();
        for (String line : maps) {
            MapsEntry.parse(line)
                    .filter(entry -> entry.isExecutable() && !entry.path().isEmpty())
                    .ifPresent(entry -> {
                        BinaryId id =
                                BinaryId.of(entry.path() + (entry.isDeleted() ? ModuleLocator.DELETED : ""), null);
                        space.map(
                                AddressSpace.BEGINNING,
                                Mapping.ofFileOffset(modules.module(id), entry.range(), entry.offset()));
                    });
        }
        return space;
    }
}
