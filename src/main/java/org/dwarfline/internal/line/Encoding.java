package org.dwarfline.internal.line;

import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.jspecify.annotations.Nullable;

/**
 * How a unit or line program writes its values.
 *
 * @param offsetSize 4 in 32-bit DWARF, 8 in 64-bit DWARF
 */
public record Encoding(int version, int offsetSize, int addressSize) {
    private static final long WIDE_LENGTH_FOLLOWS = 0xffffffffL;

    /** The bytes that the length of a record takes at most. */
    static final int MAX_LENGTH = 12;

    /** Reads the length that starts a record. It leaves the reader 4 or 12 bytes on. */
    static long readLength(ByteReader reader) throws FormatException {
        long length = reader.u32();
        return length == WIDE_LENGTH_FOLLOWS ? reader.unsigned(8) : length;
    }

    /** The offset size of a record whose length took so many bytes. */
    static int offsetSizeAfter(int lengthSize) {
        return lengthSize == MAX_LENGTH ? 8 : 4;
    }

    /** Names the version of the record at an offset, if its length is sound and its version is not known; else null. */
    public static @Nullable String unknownVersionAt(DebugSections sections, DebugSection section, long offset) {
        try {
            ByteReader reader = sections.windowUpTo(section, offset, MAX_LENGTH + 2);
            long length = readLength(reader);
            boolean fits = length >= 2
                    && Unsigned.fits(
                            offset + reader.position(),
                            length,
                            sections.get(section).size());
            int version = reader.u16();
            return fits && !isKnown(version)
                    ? "unknown DWARF version " + version + " at offset " + Unsigned.hex(offset) + " of "
                            + section.elfName()
                    : null;
        } catch (FormatException _) {
            return null;
        }
    }

    static boolean isKnown(int version) {
        return version >= 2 && version <= 5;
    }

    static int readVersion(ByteReader reader) throws FormatException {
        int version = reader.u16();
        if (!isKnown(version)) {
            throw reader.error("unknown DWARF version " + version);
        }
        return version;
    }
}
