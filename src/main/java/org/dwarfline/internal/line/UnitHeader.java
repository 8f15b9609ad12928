package org.dwarfline.internal.line;

import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.jspecify.annotations.Nullable;

/**
 * The header of a unit in .debug_info.
 *
 * @param root the offset of its root entry
 * @param abbreviations the offset of its table in .debug_abbrev
 * @param splitId in version 5, what pairs a skeleton with its split unit; else 0
 */
public record UnitHeader(long offset, long end, long root, long abbreviations, Encoding encoding, long splitId) {
    static final int SHORTEST = 11;

    private static final int LONGEST = 40;
    private static final int UT_COMPILE = 1;
    private static final int UT_TYPE = 2;
    private static final int UT_SKELETON = 4;
    private static final int UT_SPLIT_COMPILE = 5;
    private static final int UT_SPLIT_TYPE = 6;

    /** The same unit, elsewhere and of another length. */
    public UnitHeader movedTo(long newOffset, long newEnd) {
        return new UnitHeader(newOffset, newEnd, newOffset + root - offset, abbreviations, encoding, splitId);
    }

    /** The header at an offset; null if the bytes there cannot be one. */
    public static @Nullable UnitHeader at(DebugSections sections, long offset) {
        try {
            ByteReader reader = sections.windowUpTo(DebugSection.INFO, offset, LONGEST);
            long length = Encoding.readLength(reader);
            long body = offset + reader.position();
            int offsetSize = Encoding.offsetSizeAfter(reader.position());
            int version = Encoding.readVersion(reader);
            int type = version >= 5 ? reader.u8() : UT_COMPILE;
            int addressSize = version >= 5 ? reader.u8() : 0;
            long abbreviations = reader.unsigned(offsetSize);
            addressSize = version >= 5 ? addressSize : reader.u8();
            long splitId = type == UT_SKELETON || type == UT_SPLIT_COMPILE ? reader.unsigned(8) : 0;
            reader.skip(type == UT_TYPE || type == UT_SPLIT_TYPE ? 8 + offsetSize : 0);
            long root = offset + reader.position();
            boolean sound = type >= UT_COMPILE
                    && type <= UT_SPLIT_TYPE
                    && (addressSize == 2 || addressSize == 4 || addressSize == 8)
                    && Unsigned.less(
                            abbreviations, sections.get(DebugSection.ABBREV).size())
                    && Unsigned.fits(
                            body, length, sections.get(DebugSection.INFO).size())
                    && root <= body + length;
            Encoding encoding = new Encoding(version, offsetSize, addressSize);
            return sound ? new UnitHeader(offset, body + length, root, abbreviations, encoding, splitId) : null;
        } catch (FormatException e) {
            return null;
        }
    }
}
