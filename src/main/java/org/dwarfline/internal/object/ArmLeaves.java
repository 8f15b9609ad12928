package org.dwarfline.internal.object;

import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;

/**
 * Finds the end of an ARM function that has no unwind entry, and so calls nothing: the first return or jump that no
 * conditional branch passes. A plain jump may be a tail call, so what only it leads to is left out.
 */
final class ArmLeaves {
    /** {@code target} is a conditional branch's distance from its own start, or else 0. */
    private record Instruction(int size, int target, boolean fallsThrough) {}

    private ArmLeaves() {}

    /** {@code code} starts with the function, and ends no later than the next known one starts. */
    static long sizeOf(ByteReader code, boolean isThumb) throws FormatException {
        long size = 0;
        long reached = 0;
        while (code.remaining() >= (isThumb ? 2 : 4)) {
            Instruction next = isThumb ? thumb(code) : arm64((int) code.u32());
            long target = size + next.target();
            reached = target < code.size() ? Math.max(reached, target) : reached;
            size += next.size();
            if (!next.fallsThrough() && reached < size) {
                break;
            }
        }
        return Math.min(size, code.size());
    }

    private static Instruction arm64(int word) {
        if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000) { // b.cond, cbz, cbnz
            return new Instruction(4, (word << 8 >> 13) * 4, true);
        }
        if ((word & 0x7e000000) == 0x36000000) { // tbz, tbnz
            return new Instruction(4, (word << 13 >> 18) * 4, true);
        }
        boolean ends = (word & 0xfc000000) == 0x14000000 // b
                || (word & 0xfe200000) == 0xd6000000 // br, ret
                || (word & 0xffe00000) == 0xd4200000 // brk
                || word >>> 16 == 0; // udf
        return new Instruction(4, 0, !ends);
    }

    private static Instruction thumb(ByteReader code) throws FormatException {
        int first = code.u16();
        if (first >= 0xe800) {
            return wideThumb(first, code.remaining() < 2 ? 0 : code.u16());
        }
        if (first >= 0xd000 && first < 0xde00) { // b<cond>
            return new Instruction(2, 4 + (byte) first * 2, true);
        }
        if ((first & 0xf500) == 0xb100) { // cbz, cbnz
            return new Instruction(2, 4 + ((first >> 3 & 0x40) | (first >> 2 & 0x3e)), true);
        }
        boolean ends = first >= 0xe000 // b
                || (first & 0xff80) == 0x4700 // bx
                || (first & 0xff87) == 0x4687 // mov pc
                || first >> 8 == 0xbd // pop {pc}
                || first >> 8 == 0xde; // udf
        return new Instruction(2, 0, !ends);
    }

    private static Instruction wideThumb(int first, int second) {
        boolean isBranch = (first & 0xf800) == 0xf000;
        if (isBranch && (second & 0xf800) == 0x8000 && (first & 0x780) < 0x380) { // b<cond>.w, forwards
            return new Instruction(4, 4 + ((first & 0x3f) << 12 | (second & 0x7ff) << 1), true);
        }
        boolean ends = (isBranch && (second & 0xd000) == 0x9000) // b.w
                || ((first & 0xfff0) == 0xe8d0 && (second & 0xffe0) == 0xf000) // tbb, tbh
                || ((first & 0xff70) == 0xf850 && second >= 0xf000) // ldr pc
                || (first == 0xe8bd && second >= 0x8000); // pop.w {pc}
        return new Instruction(4, 0, !ends);
    }
}
