package org.dwarfline.internal.unwind;

import java.nio.ByteOrder;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.SortedAddresses;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteWriter;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.shim.FrameCalls;
import org.jspecify.annotations.Nullable;

/**
 * One function's call-frame instructions, and the rules that libdw has made of them so far. Safe for any number of
 * threads.
 *
 * <p>libdw is given this function alone, once its instructions have been checked. It allocates by register number and
 * by remembered state with no limit, so a few damaged bytes could otherwise take all of the machine's memory.
 */
final class FrameProgram {
    private static final int MAX_REGISTER = 255;
    private static final int MAX_REMEMBERED_STATES = 64;
    private static final int MAX_EXPRESSION_SIZE = 1024;

    private static final int ADVANCE_LOC = 0x40;
    private static final int OFFSET = 0x80;
    private static final int RESTORE = 0xc0;
    private static final int SAME_VALUE = 0x08;
    private static final int REMEMBER_STATE = 0x0a;
    private static final int RESTORE_STATE = 0x0b;

    private final Machine machine;
    private final FrameSection.Cie cie;
    private final long start;
    private final long size;
    /** A .debug_frame section in which the function is at address 0. */
    private final byte[] section;

    /** The offsets in the function where the rules change. */
    private final long[] rowStarts;
    /** Racing threads may each fill a row, with equal rules. */
    private final @Nullable FrameRules[] rows;

    FrameProgram(Machine machine, FrameSection.Cie cie, long start, long size, byte[] instructions)
            throws FormatException {
        if (cie.returnColumn() < 0 || cie.returnColumn() >= machine.registerCount()) {
            throw new FormatException("the return address is in the unknown register " + cie.returnColumn());
        }
        this.machine = machine;
        this.cie = cie;
        this.start = start;
        this.size = size;
        LongList starts = LongList.of(0);
        byte[] initial = checked(cie.instructions(), starts);
        if (starts.size() > 1) {
            throw new FormatException("a CIE's instructions move to another address");
        }
        section = section(initial, checked(instructions, starts));
        rowStarts = starts.toArray();
        rows = new FrameRules[rowStarts.length];
    }

    /** Null if the link-time address is outside the function. */
    @Nullable
    FrameRules rulesAt(long address) throws FormatException {
        if (!Unsigned.less(address - start, size)) {
            return null;
        }
        int row = SortedAddresses.floor(rowStarts, 0, rowStarts.length, address - start);
        FrameRules rules = rows[row];
        if (rules == null) {
            long[] words = FrameCalls.rules(section, machine.elfNumber, rowStarts[row], machine.registerCount());
            rules = new FrameRules(words, machine, (int) cie.returnColumn(), cie.isSignalFrame());
            rows[row] = rules;
        }
        return rules;
    }

    /** Passes over each instruction by the shape of its operands, and notes where rows start. */
    private byte[] checked(byte[] instructions, LongList starts) throws FormatException {
        byte[] copy = instructions.clone();
        ByteReader reader = new ByteReader(copy, ByteOrder.LITTLE_ENDIAN, "a function's call-frame instructions", 0);
        for (int remembered = 0; reader.remaining() > 0; ) {
            int opcode = reader.u8();
            int group = opcode < ADVANCE_LOC ? opcode : opcode & RESTORE;
            switch (group) {
                case 0x00, RESTORE -> {}
                case ADVANCE_LOC -> advance(opcode - ADVANCE_LOC, starts);
                case 0x02, 0x03, 0x04 -> advance(reader.unsigned(1 << (opcode - 2)), starts);
                case REMEMBER_STATE -> require(++remembered <= MAX_REMEMBERED_STATES, reader, "too many states");
                case RESTORE_STATE -> require(--remembered >= 0, reader, "no state to restore");
                // AArch64 says that the return address is signed. Its code is always taken off, so these become no-ops.
                case 0x2c, 0x2d -> copy[reader.position() - 1] = 0;
                default -> skipOperands(operandsOf(group, reader), reader);
            }
        }
        return copy;
    }

    /** A letter each: register, number, or block. */
    private static String operandsOf(int opcode, ByteReader reader) throws FormatException {
        return switch (opcode) {
            case OFFSET, 0x0e, 0x13, 0x2e -> "n";
            case 0x06, 0x07, SAME_VALUE, 0x0d -> "r";
            case 0x05, 0x0c, 0x11, 0x12, 0x14, 0x15, 0x2f -> "rn";
            case 0x09 -> "rr";
            case 0x0f -> "b";
            case 0x10, 0x16 -> "rb";
            default -> throw reader.error("the unsupported instruction " + Unsigned.hex(opcode));
        };
    }

    private static void skipOperands(String operands, ByteReader reader) throws FormatException {
        for (int i = 0; i < operands.length(); i++) {
            int first = reader.position();
            long value = reader.uleb();
            // libdw stops reading a longer one, and would take its rest for instructions.
            require(reader.position() - first <= 10, reader, "too long a number");
            if (operands.charAt(i) == 'r') {
                require(!Unsigned.less(MAX_REGISTER, value), reader, "an unknown register");
            } else if (operands.charAt(i) == 'b') {
                require(!Unsigned.less(MAX_EXPRESSION_SIZE, value), reader, "too long an expression");
                reader.skip(value);
            }
        }
    }

    private static void require(boolean condition, ByteReader reader, String problem) throws FormatException {
        if (!condition) {
            throw reader.error(problem);
        }
    }

    private void advance(long delta, LongList starts) {
        starts.add(starts.get(starts.size() - 1) + delta * cie.codeAlignment());
    }

    private byte[] section(byte[] initial, byte[] instructions) {
        ByteWriter common = new ByteWriter()
                .unsigned(-1, 4)
                .u8(3) // The version, and then an empty augmentation.
                .u8(0)
                .uleb(cie.codeAlignment())
                .sleb(cie.dataAlignment())
                .uleb(cie.returnColumn());
        // Compilers mention only the registers that a function saves, and libdw's own x86-64 defaults lose rbx.
        for (int number = 0; number < machine.registerCount(); number++) {
            common.u8(SAME_VALUE).u8(number);
        }
        common.bytes(initial);
        return new ByteWriter()
                .unsigned(common.size(), 4)
                .bytes(common.toArray())
                .unsigned(4 + 2L * Long.BYTES + instructions.length, 4)
                .unsigned(0, 4)
                .unsigned(0, Long.BYTES)
                .unsigned(size, Long.BYTES)
                .bytes(instructions)
                .toArray();
    }
}
