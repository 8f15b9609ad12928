package org.dwarfline.internal.line;

import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;

/** Reads attribute values by their form, as section 7.5.6 of DWARF 5 numbers them. */
final class Forms {
    static final int STRING = 0x08;
    static final int STRP = 0x0e;
    static final int INDIRECT = 0x16;
    static final int LINE_STRP = 0x1f;
    static final int IMPLICIT_CONST = 0x21;

    private static final int STRP_SUP = 0x1d;
    private static final int GNU_STRP_ALT = 0x1f21;

    private Forms() {}

    /** Returns a number, an offset or an index; for a string in place, its position; for a block, 0. */
    static long read(ByteReader reader, int form, Encoding encoding) throws FormatException {
        return switch (form) {
            case 0x01 -> reader.unsigned(encoding.addressSize()); // addr
            case 0x0b, 0x0c, 0x11, 0x25, 0x29 -> reader.u8(); // data1, flag, ref1, strx1, addrx1
            case 0x05, 0x12, 0x26, 0x2a -> reader.u16(); // data2, ref2, strx2, addrx2
            case 0x27, 0x2b -> reader.unsigned(3); // strx3, addrx3
            case 0x06, 0x13, 0x1c, 0x28, 0x2c -> reader.u32(); // data4, ref4, ref_sup4, strx4, addrx4
            case 0x07, 0x14, 0x20, 0x24 -> reader.unsigned(8); // data8, ref8, ref_sig8, ref_sup8
            case 0x0d -> reader.sleb(); // sdata
            // udata, ref_udata, strx, addrx, loclistx, rnglistx, GNU_addr_index, GNU_str_index
            case 0x0f, 0x15, 0x1a, 0x1b, 0x22, 0x23, 0x1f01, 0x1f02 -> reader.uleb();
            // sec_offset, GNU_ref_alt
            case STRP, LINE_STRP, STRP_SUP, GNU_STRP_ALT, 0x17, 0x1f20 -> reader.unsigned(encoding.offsetSize());
            case 0x10 -> // ref_addr
                reader.unsigned(encoding.version() == 2 ? encoding.addressSize() : encoding.offsetSize());
            case 0x19, IMPLICIT_CONST -> 0; // flag_present
            case 0x0a -> skip(reader, reader.u8()); // block1
            case 0x03 -> skip(reader, reader.u16()); // block2
            case 0x04 -> skip(reader, reader.u32()); // block4
            case 0x09, 0x18 -> skip(reader, reader.uleb()); // block, exprloc
            case 0x1e -> skip(reader, 16); // data16
            case STRING -> {
                int position = reader.position();
                reader.skipString();
                yield position;
            }
            default -> throw reader.error("unknown form " + Unsigned.hex(form));
        };
    }

    private static long skip(ByteReader reader, long length) throws FormatException {
        reader.skip(length);
        return 0;
    }

    /** Whether the value may refer to an entry of another unit or file. */
    static boolean mayLeaveUnit(int form) {
        // ref_addr, ref_sup4, ref_sig8, ref_sup8, GNU_ref_alt
        return form == 0x10 || form == 0x1c || form == 0x20 || form == 0x24 || form == 0x1f20 || form == INDIRECT;
    }

    /** Whether the value is an index into .debug_str_offsets. */
    static boolean isStringIndex(int form) {
        return form == 0x1a || (form >= 0x25 && form <= 0x28) || form == 0x1f02;
    }

    /** The string that {@link #read} found in this reader. */
    static byte[] string(ByteReader reader, int form, long value, DebugSections sections) throws FormatException {
        return switch (form) {
            case STRING -> reader.stringAt(value);
            case STRP -> sections.string(DebugSection.STR, value);
            case LINE_STRP -> sections.string(DebugSection.LINE_STR, value);
            case STRP_SUP, GNU_STRP_ALT -> {
                DebugSections supplement = sections.supplement();
                if (supplement == null) {
                    throw reader.error("a string that is in a missing supplementary file");
                }
                yield supplement.string(DebugSection.STR, value);
            }
            default -> throw reader.error("a string of unsupported form " + Unsigned.hex(form));
        };
    }
}
