package org.dwarfline.process;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.dwarfline.Binary;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.LoadSegment;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;

/** Finds the link-time address at which an executable mapping starts, from the addresses and sizes of segments alone. */
final class CodeSegments {
    private static final long[] PAGE_SIZES = {1 << 12, 1 << 14, 1 << 16};

    private CodeSegments() {}

    static boolean lackOffsets(Binary binary) {
        return !binary.segments().isEmpty()
                && binary.segments().getFirst().fileOffset().isEmpty();
    }

    /** For a range that is all the pages of one executable segment. */
    static long startOfWhole(Binary binary, AddressRange range) throws MissException {
        Set<Long> starts = startsThatFit(binary, range);
        if (starts.isEmpty()) {
            throw new MissException(
                    Miss.Reason.BUILD_ID_DIFFERS,
                    binary + " has no code of the size that was mapped, so it seems to be another build");
        }
        if (starts.size() > 1) {
            throw new MissException(
                    Miss.Reason.AMBIGUOUS_OFFSET,
                    binary + " has several executable segments of the size that was mapped");
        }
        return starts.iterator().next();
    }

    static long startWithoutOffsets(Binary binary, AddressRange range, FileOffset offset) throws MissException {
        long first = binary.loadedRange().start() & -PAGE_SIZES[0];
        Set<Long> starts = startsThatFit(binary, range);
        List<LoadSegment> code =
                binary.segments().stream().filter(LoadSegment::isExecutable).toList();
        if (starts.isEmpty() && code.size() == 1) {
            long page = code.getFirst().addresses().start() & -PAGE_SIZES[0];
            boolean holdsAll = !Unsigned.less(
                    range.end() - range.start(), code.getFirst().addresses().end() - page);
            // A loader first maps the whole image, with its first segment's rights. Any other part of the file starts
            // later.
            if (offset.value() == 0 ? page == first : holdsAll) {
                starts.add(page);
            }
        }
        // Segments are at least as far apart in memory as in the file.
        starts.removeIf(start -> Unsigned.less(start - first, offset.value()));
        if (starts.size() != 1) {
            throw new MissException(
                    Miss.Reason.AMBIGUOUS_OFFSET,
                    "the file offset is ambiguous without the binary: " + binary + " has lost its offsets, and "
                            + (starts.isEmpty() ? "none" : "more than one")
                            + " of its executable segments fits the mapping");
        }
        return starts.iterator().next();
    }

    private static Set<Long> startsThatFit(Binary binary, AddressRange range) {
        Set<Long> starts = new HashSet<>();
        for (LoadSegment segment : binary.segments()) {
            for (long pageSize : PAGE_SIZES) {
                long start = segment.addresses().start() & -pageSize;
                long end = (segment.addresses().end() + pageSize - 1) & -pageSize;
                if (segment.isExecutable()
                        && end - start == range.end() - range.start()
                        && (range.start() & (pageSize - 1)) == 0) {
                    starts.add(start);
                }
            }
        }
        return starts;
    }
}
