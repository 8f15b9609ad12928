package org.dwarfline.internal.object;

import java.nio.ByteOrder;

/** The values of {@code e_machine}. */
final class ElfMachine {
    static final int I386 = 3;
    static final int MIPS = 8;
    static final int PPC = 20;
    static final int PPC64 = 21;
    static final int S390 = 22;
    static final int ARM = 40;
    static final int X86_64 = 62;
    static final int AARCH64 = 183;
    static final int CUDA = 190;
    static final int INTEL_GT = 205;
    static final int AMDGPU = 224;
    static final int RISCV = 243;

    private ElfMachine() {}

    static String name(int machine, int addressSize, ByteOrder order) {
        return switch (machine) {
            case I386 -> "i386";
            case MIPS -> addressSize == 8 ? "mips64" : "mips";
            case PPC -> "powerpc";
            case PPC64 -> order == ByteOrder.BIG_ENDIAN ? "powerpc64" : "powerpc64le";
            case S390 -> "s390x";
            case ARM -> "arm";
            case X86_64 -> "x86_64";
            case AARCH64 -> "aarch64";
            case CUDA -> "nvptx";
            case INTEL_GT -> "intelgt";
            case AMDGPU -> "amdgcn";
            case RISCV -> "riscv" + 8 * addressSize;
            default -> "machine " + machine;
        };
    }
}
