package org.dwarfline.internal.shim;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSection;

/** Has libdw run call-frame instructions. It keeps nothing between calls, so any number of threads may use it. */
public final class FrameCalls {
    /** In place of a count of operations: the register is unchanged. */
    public static final long SAME_VALUE = -1;

    private FrameCalls() {}

    /** The rules at an address of a little-endian .debug_frame section, as the shim's header lays them out. */
    public static long[] rules(byte[] section, int machine, long address, int registerCount) throws FormatException {
        String name = DebugSection.FRAME.elfName();
        try (Memory memory = new Memory(section.length + 1L + name.length() + 1)) {
            memory.write(0, section, 0, section.length);
            memory.setByte(section.length, (byte) 0);
            memory.setString(section.length + 1L, name, "US-ASCII");
            long start = Pointer.nativeValue(memory);
            long[] result = new long[2];
            check(Calls.dwarfline_open(new long[] {start + section.length + 1, start, section.length}, 1, 0, result));
            long dwarf = result[0];
            try {
                check(Calls.dwarfline_frame_rules(dwarf, machine, address, registerCount, result));
                return new Pointer(result[0]).getLongArray(0, (int) result[1]);
            } finally {
                Calls.dwarfline_close(dwarf);
            }
        }
    }

    private static void check(int status) throws FormatException {
        if (status == Calls.ERROR) {
            throw new FormatException(Calls.lastError());
        }
    }
}
