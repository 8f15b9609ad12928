package org.dwarfline.internal.line;

import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;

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

    static int readVersion(ByteReader reader) throws FormatException {
        int version = reader.u16();
        if (version < 2 || version > 5) {
            throw reader.error("unknown DWARF version " + version);
        }
        return version;
    }
}
