package org.dwarfline.internal.object;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** Reads a linked file by address, as its own code does. */
record LoadedImage(ObjectFile file) {
    /** The bytes that the file has from an address to the end of its segment. */
    long available(long address) {
        Segment segment = segmentAt(address);
        return segment == null ? 0 : segment.fileSize() - (address - segment.address());
    }

    long offsetOf(String what, long address, long size) throws FormatException {
        Segment segment = segmentAt(address);
        if (segment == null || Unsigned.less(available(address), size)) {
            throw new FormatException("the file does not hold " + what + " at address " + Unsigned.hex(address));
        }
        return segment.offset() + (address - segment.address());
    }

    ByteReader read(String what, long address, long size) throws IOException {
        return file.read(what, size == 0 ? 0 : offsetOf(what, address, size), size);
    }

    private @Nullable Segment segmentAt(long address) {
        for (Segment segment : file.segments()) {
            if (Unsigned.less(address - segment.address(), segment.fileSize())) {
                return segment;
            }
        }
        return null;
    }

    /** Each segment as a section, for a file that has none. */
    List<Section> segmentsAsSections() {
        List<Section> sections = new ArrayList<>();
        for (Segment segment : file.segments()) {
            long flags = Section.ALLOC | (segment.executable() ? Section.EXECINSTR : 0);
            sections.add(new Section(
                    sections.size(),
                    "a segment",
                    Section.PROGBITS,
                    flags,
                    segment.address(),
                    segment.offset(),
                    segment.fileSize(),
                    0,
                    0));
        }
        return sections;
    }
}
