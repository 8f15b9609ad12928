package org.dwarfline.process;

import org.dwarfline.internal.collect.Unsigned;

/** An address in a running process or on a device. It is unsigned. */
public record RuntimeAddress(long value, AddressKind kind) {
    /** The address of an instruction, such as that of a fault or a sample. */
    public static RuntimeAddress exact(long value) {
        return new RuntimeAddress(value, AddressKind.EXACT);
    }

    /** An address that a call returns to, as in every frame of a stack but the top one. */
    public static RuntimeAddress returningTo(long value) {
        return new RuntimeAddress(value, AddressKind.RETURN);
    }

    /** The address of a byte of the instruction that it stands for, which for a return address is the call. */
    public long instruction() {
        return value - kind.stepBack();
    }

    @Override
    public String toString() {
        return Unsigned.hex(value);
    }
}
