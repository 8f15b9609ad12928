package org.dwarfline.internal.unwind;

import java.io.IOException;
import org.dwarfline.internal.collect.Unsigned;

/** Why a frame's caller cannot be found. It has no stack trace, since most of a profile's stacks may end in one. */
final class DeadEnd extends IOException {
    private static final long serialVersionUID = 1;

    DeadEnd(String why) {
        super(why);
    }

    static long read(StackMemory memory, long address) throws IOException {
        if (!memory.holds(address)) {
            throw new DeadEnd("the memory at " + Unsigned.hex(address) + " was not saved");
        }
        return memory.word(address);
    }

    static long read(Registers registers, long number) throws DeadEnd {
        if (!registers.has(number)) {
            throw new DeadEnd("the value of DWARF register " + number + " is not known");
        }
        return registers.get((int) number);
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
