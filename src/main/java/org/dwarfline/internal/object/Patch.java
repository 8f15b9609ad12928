package org.dwarfline.internal.object;

import static org.dwarfline.internal.object.Patch.Action.ADD;
import static org.dwarfline.internal.object.Patch.Action.SET;
import static org.dwarfline.internal.object.Patch.Action.SUBTRACT;

import org.jspecify.annotations.Nullable;

/**
 * What a relocation does to a field of DWARF, by the numbers of each machine's ABI.
 *
 * @param bits the field's width; {@link #ULEB} for a number of variable length
 */
record Patch(Action action, int bits) {
    enum Action {
        SET,
        ADD,
        SUBTRACT
    }

    static final int ULEB = -1;

    /** Also for the distances that an assembler has worked out, and marks only in case a linker shortens the code. */
    static final Patch NOTHING = new Patch(SET, 0);

    private static final Patch SET_16 = new Patch(SET, 16);
    private static final Patch SET_32 = new Patch(SET, 32);
    private static final Patch SET_64 = new Patch(SET, 64);
    /** For the machines that keep an addend in the field even when the relocation has room for one. */
    private static final Patch ADD_32 = new Patch(ADD, 32);

    /** Null if it is not understood. */
    static @Nullable Patch of(int machine, int type) {
        if (type == 0) {
            return NOTHING;
        }
        return switch (machine) {
            case ElfMachine.X86_64 -> type == 11 ? SET_32 : absolute(type, 10, 1);
            case ElfMachine.AARCH64 -> type == 1 ? SET_32 : type == 256 ? NOTHING : absolute(type, 258, 257);
            case ElfMachine.I386, ElfMachine.IAMCU, ElfMachine.M68K, ElfMachine.OPENRISC, ElfMachine.CSKY ->
                absolute(type, 1, 0);
            case ElfMachine.ALPHA, ElfMachine.CUDA, ElfMachine.VE -> absolute(type, 1, 2);
            case ElfMachine.ARC_COMPACT, ElfMachine.ARC_V2, ElfMachine.LANAI -> absolute(type, 4, 0);
            case ElfMachine.AMDGPU -> absolute(type, 6, 3);
            case ElfMachine.ARM -> absolute(type, 2, 0);
            case ElfMachine.HEXAGON -> absolute(type, 6, 0);
            case ElfMachine.INTEL_GT -> absolute(type, 2, 1);
            case ElfMachine.MIPS -> absolute(type, 2, 18);
            case ElfMachine.NIOS2 -> absolute(type, 12, 0);
            case ElfMachine.PPC, ElfMachine.PPC64 -> absolute(type, 1, 38);
            case ElfMachine.S390 -> absolute(type, 4, 22);
            // LLVM up to 12 used the numbers of instructions' relocations.
            case ElfMachine.BPF -> type == 10 ? SET_32 : type == 1 ? SET_64 : absolute(type, 3, 2);
            // These have a second pair, for unaligned fields or for offsets into a section.
            case ElfMachine.SPARC, ElfMachine.SPARC32PLUS, ElfMachine.SPARCV9 ->
                type == 23 ? SET_32 : type == 54 ? SET_64 : absolute(type, 3, 32);
            case ElfMachine.PARISC -> type == 41 ? SET_32 : type == 104 ? SET_64 : absolute(type, 1, 80);
            case ElfMachine.IA64 -> type == 0x65 ? SET_32 : type == 0x67 ? SET_64 : absolute(type, 0x25, 0x27);
            case ElfMachine.MICROBLAZE -> type == 9 || type == 33 ? NOTHING : absolute(type, 1, 0);
            case ElfMachine.MSP430 -> type == 5 ? SET_16 : absolute(type, 1, 0);
            case ElfMachine.SUPERH -> type == 1 ? ADD_32 : null;
            case ElfMachine.AVR -> avr(type);
            case ElfMachine.LOONGARCH -> loongArch(type);
            case ElfMachine.RISCV -> riscv(type);
            case ElfMachine.XTENSA -> xtensa(type);
            default -> null;
        };
    }

    /** A number of 0 means that the machine has no such type. */
    private static @Nullable Patch absolute(int type, int of32Bits, int of64Bits) {
        return type == of32Bits ? SET_32 : type == of64Bits ? SET_64 : null;
    }

    private static @Nullable Patch avr(int type) {
        return switch (type) {
            case 4 -> SET_16;
            case 30, 31, 32 -> NOTHING;
            default -> absolute(type, 1, 0);
        };
    }

    private static @Nullable Patch xtensa(int type) {
        return switch (type) {
            case 1 -> ADD_32;
            case 17, 18, 19, 57, 58, 59, 60, 61, 62 -> NOTHING;
            default -> null;
        };
    }

    /** RISC-V's linker may shorten code, so every distance is a pair of relocations. */
    private static @Nullable Patch riscv(int type) {
        return switch (type) {
            case 33, 34, 35, 36 -> new Patch(ADD, 8 << (type - 33));
            case 37, 38, 39, 40 -> new Patch(SUBTRACT, 8 << (type - 37));
            case 52 -> new Patch(SUBTRACT, 6);
            case 53 -> new Patch(SET, 6);
            case 54, 55, 56 -> new Patch(SET, 8 << (type - 54));
            case 60 -> new Patch(SET, ULEB);
            case 61 -> new Patch(SUBTRACT, ULEB);
            default -> absolute(type, 1, 2);
        };
    }

    /** So may LoongArch's. */
    private static @Nullable Patch loongArch(int type) {
        return switch (type) {
            case 47, 48, 49, 50 -> new Patch(ADD, 8 * (type - 46));
            case 51 -> new Patch(ADD, 64);
            case 52, 53, 54, 55 -> new Patch(SUBTRACT, 8 * (type - 51));
            case 56 -> new Patch(SUBTRACT, 64);
            case 105 -> new Patch(ADD, 6);
            case 106 -> new Patch(SUBTRACT, 6);
            case 107 -> new Patch(ADD, ULEB);
            case 108 -> new Patch(SUBTRACT, ULEB);
            default -> absolute(type, 1, 2);
        };
    }
}
