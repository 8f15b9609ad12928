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

    @Override
    public String toString() {
        return Unsigned.hex(value);
    }
}
