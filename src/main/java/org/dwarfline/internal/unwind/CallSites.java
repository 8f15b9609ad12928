package org.dwarfline.internal.unwind;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.dwarfline.internal.object.ModuleImage;

/** Tells whether an address can be a return address, by the instruction before it. */
public final class CallSites {
    /** Of x86-64's calls, without prefixes: opcode, ModRM, SIB and four bytes of displacement. */
    private static final int LONGEST_CALL = 7;

    private CallSites() {}

    /** x86-64 cannot be decoded backwards, so there other bytes may pass too. A real call always does. */
    public static boolean followsCall(Machine machine, ModuleImage image, long linkAddress) throws IOException {
        return switch (machine) {
            case X86_64 -> endsInX86Call(image.bytesBefore(linkAddress, LONGEST_CALL));
            case AARCH64 ->
                linkAddress % Integer.BYTES == 0 && isArmCall(image.bytesBefore(linkAddress, Integer.BYTES));
        };
    }

    private static boolean endsInX86Call(byte[] code) {
        if (code.length >= 5 && code[code.length - 5] == (byte) 0xe8) {
            return true;
        }
        for (int at = 0; at + 1 < code.length; at++) {
            boolean isIndirectCall = code[at] == (byte) 0xff && (code[at + 1] >> 3 & 7) == 2;
            if (isIndirectCall && at + 1 + operandSize(code, at + 1) == code.length) {
                return true;
            }
        }
        return false;
    }

    /** A ModRM byte with what it calls for. */
    private static int operandSize(byte[] code, int at) {
        int mode = code[at] >> 6 & 3;
        if (mode == 3) {
            return 1;
        }
        boolean hasIndex = (code[at] & 7) == 4;
        int base = hasIndex && at + 1 < code.length ? code[at + 1] & 7 : code[at] & 7;
        int displacement = mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
        return 1 + (hasIndex ? 1 : 0) + displacement;
    }

    /** BL, or BLR with or without pointer authentication. */
    private static boolean isArmCall(byte[] code) {
        if (code.length < Integer.BYTES) {
            return false;
        }
        int instruction = ByteBuffer.wrap(code).order(ByteOrder.LITTLE_ENDIAN).getInt();
        return (instruction & 0xfc000000) == 0x94000000 || (instruction & 0xfefff000) == 0xd63f0000;
    }
}
