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

    /** Also for offsets of thread-local variables, which are in location expressions and say nothing of code. */
    static final Patch NOTHING = new Patch(SET, 0);

    private static final Patch SET_32 = new Patch(SET, 32);
    private static final Patch SET_64 = new Patch(SET, 64);

    /** Null if it is not understood. */
    static @Nullable Patch of(int machine, int type) {
        if (type == 0) {
            return NOTHING;
        }
        return switch (machine) {
            case ElfMachine.X86_64 -> type == 11 ? SET_32 : usual(type, 10, 1, 21, 17);
            case ElfMachine.I386 -> usual(type, 1, 0, 32, 0);
            case ElfMachine.AARCH64 -> usual(type, 258, 257, 0, 1029);
            case ElfMachine.ARM -> usual(type, 2, 0, 106, 0);
            case ElfMachine.PPC, ElfMachine.PPC64 -> usual(type, 1, 38, 78, 78);
            case ElfMachine.S390 -> usual(type, 4, 22, 52, 53);
            case ElfMachine.AMDGPU -> usual(type, 6, 3, 0, 0);
            case ElfMachine.CUDA -> usual(type, 1, 2, 0, 0);
            case ElfMachine.INTEL_GT -> usual(type, 2, 1, 0, 0);
            case ElfMachine.RISCV -> riscv(type);
            default -> null;
        };
    }

    /** A number of 0 means that the machine has no such type. */
    private static @Nullable Patch usual(int type, int absolute32, int absolute64, int local32, int local64) {
        return type == absolute32
                ? SET_32
                : type == absolute64 ? SET_64 : type == local32 || type == local64 ? NOTHING : null;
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
            default -> usual(type, 1, 2, 8, 9);
        };
    }
}
