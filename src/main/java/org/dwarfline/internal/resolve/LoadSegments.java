package org.dwarfline.internal.resolve;

import java.util.List;
import java.util.OptionalLong;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.object.Outline;
import org.dwarfline.internal.object.Section;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.LoadSegment;

/** Lists a binary's segments for its users. */
public final class LoadSegments {
    private LoadSegments() {}

    public static List<LoadSegment> of(Outline file) {
        List<Section> code = file.sections().stream()
                .filter(section -> section.isCode() && section.size() != 0)
                .toList();
        // objcopy --only-keep-debug empties the segments and packs their offsets together. eu-strip leaves them as they
        // were.
        boolean hasOffsets = code.isEmpty()
                || code.stream()
                        .anyMatch(section -> file.segments().stream()
                                .anyMatch(segment ->
                                        Unsigned.less(section.address() - segment.address(), segment.fileSize())));
        return file.segments().stream()
                .map(segment -> new LoadSegment(
                        AddressRange.ofSize(segment.address(), segment.memorySize()),
                        hasOffsets ? OptionalLong.of(segment.offset()) : OptionalLong.empty(),
                        hasOffsets ? segment.fileSize() : 0,
                        segment.executable()))
                .toList();
    }
}
