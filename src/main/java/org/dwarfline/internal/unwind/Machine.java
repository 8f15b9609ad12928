package org.dwarfline.internal.unwind;

import org.jspecify.annotations.Nullable;

/** A processor whose stacks can be walked. Registers go by their DWARF numbers. */
public enum Machine {
    X86_64(62, 16, 7, 6),
    AARCH64(183, 32, 31, 29);

    /** AArch64's x30, where a call leaves its return address. */
    static final int LINK_REGISTER = 30;

    final int elfNumber;
    /** It follows the general registers, and is the last that unwinding needs. */
    final int programCounter;

    final int stackPointer;
    final int framePointer;

    Machine(int elfNumber, int programCounter, int stackPointer, int framePointer) {
        this.elfNumber = elfNumber;
        this.programCounter = programCounter;
        this.stackPointer = stackPointer;
        this.framePointer = framePointer;
    }

    /** By LLVM's name for it; null for any other processor. */
    public static @Nullable Machine of(String architecture) {
        return switch (architecture) {
            case "x86_64" -> X86_64;
            case "aarch64" -> AARCH64;
            default -> null;
        };
    }

    int registerCount() {
        return programCounter + 1;
    }
}
