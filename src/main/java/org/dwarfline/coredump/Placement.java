package org.dwarfline.coredump;

import java.util.List;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.object.ProgramHeaders;
import org.dwarfline.internal.object.Segment;
import org.dwarfline.model.AddressRange;

/**
 * Where a module's segments were loaded.
 *
 * @param start the run-time address of its ELF header
 */
record Placement(ProgramHeaders headers, long start) {
    /** What the loader added to its link-time addresses. */
    long bias() {
        Segment first = headers.first(ProgramHeaders.LOAD);
        return first == null ? start : start - (first.address() - first.offset());
    }

    List<Segment> loads() {
        return headers.ofType(ProgramHeaders.LOAD);
    }

    AddressRange range() {
        long bias = bias();
        long end = start + 1;
        for (Segment load : loads()) {
            end = Unsigned.max(end, bias + load.address() + load.memorySize());
        }
        return new AddressRange(start, end);
    }

    List<AddressRange> code() {
        long bias = bias();
        return loads().stream()
                .filter(Segment::executable)
                .map(load -> AddressRange.ofSize(bias + load.address(), load.memorySize()))
                .filter(range -> Unsigned.less(range.start(), range.end()))
                .toList();
    }
}
