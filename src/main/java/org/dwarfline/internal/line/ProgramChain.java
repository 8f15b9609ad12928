package org.dwarfline.internal.line;

import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.jspecify.annotations.Nullable;

/**
 * The programs of .debug_line, each found from the length of the one before.
 *
 * @param selfContained whether the chain reaches the section's end and every program holds its own compilation
 *     directory, so that .debug_info has nothing to add
 * @param unknownVersion names the first version that is not known; null if all are
 */
public record ProgramChain(
        LongList offsets, boolean selfContained, @Nullable String unknownVersion) {
    public static ProgramChain read(DebugSections sections) {
        LongList offsets = new LongList();
        boolean selfContained = true;
        String unknownVersion = null;
        try {
            for (long offset = 0; offset < sections.get(DebugSection.LINE).size(); ) {
                long size = sizeAt(sections, offset);
                ByteReader start = sections.windowUpTo(DebugSection.LINE, offset, Encoding.MAX_LENGTH + 2);
                // A length of zero is padding.
                if (Encoding.readLength(start) != 0) {
                    int version = start.u16();
                    selfContained &= version == 5;
                    if (Encoding.isKnown(version)) {
                        offsets.add(offset);
                    } else if (unknownVersion == null) {
                        unknownVersion = Encoding.unknownVersionAt(sections, DebugSection.LINE, offset);
                    }
                }
                offset += size;
            }
        } catch (FormatException e) {
            selfContained = false;
        }
        return new ProgramChain(offsets, selfContained, unknownVersion);
    }

    /** The size of the program at an offset, with its length field. */
    static long sizeAt(DebugSections sections, long offset) throws FormatException {
        ByteReader reader = sections.windowUpTo(DebugSection.LINE, offset, Encoding.MAX_LENGTH);
        long length = Encoding.readLength(reader);
        if (!Unsigned.fits(
                offset + reader.position(),
                length,
                sections.get(DebugSection.LINE).size())) {
            throw reader.error("a line program longer than its section");
        }
        return reader.position() + length;
    }
}
