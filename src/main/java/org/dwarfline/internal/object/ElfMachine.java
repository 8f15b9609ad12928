package org.dwarfline.internal.object;

import java.nio.ByteOrder;
import org.apache.commons.lang3.math.NumberUtils;

/** The values of {@code e_machine}. */
public final class ElfMachine {
    static final int SPARC = 2;
    static final int I386 = 3;
    static final int M68K = 4;
    static final int IAMCU = 6;
    static final int MIPS = 8;
    static final int PARISC = 15;
    static final int SPARC32PLUS = 18;
    static final int PPC = 20;
    static final int PPC64 = 21;
    static final int S390 = 22;
    static final int ARM = 40;
    static final int SUPERH = 42;
    static final int SPARCV9 = 43;
    static final int IA64 = 50;
    static final int X86_64 = 62;
    static final int AVR = 83;
    static final int OPENRISC = 92;
    static final int ARC_COMPACT = 93;
    static final int XTENSA = 94;
    static final int MSP430 = 105;
    static final int NIOS2 = 113;
    static final int HEXAGON = 164;
    static final int AARCH64 = 183;
    static final int MICROBLAZE = 189;
    static final int CUDA = 190;
    static final int ARC_V2 = 195;
    static final int INTEL_GT = 205;
    static final int AMDGPU = 224;
    static final int RISCV = 243;
    static final int LANAI = 244;
    static final int BPF = 247;
    static final int VE = 251;
    static final int CSKY = 252;
    static final int LOONGARCH = 258;
    static final int ALPHA = 0x9026;

    private static final String UNNAMED = "machine ";

    private ElfMachine() {}

    /** Today's name for a machine that a stored index, which does not record the byte order, may know only by its number. */
    public static String renamed(String stored, int addressSize) {
        int number = stored.startsWith(UNNAMED) ? NumberUtils.toInt(stored.substring(UNNAMED.length())) : 0;
        return number == 0 ? stored : name(number, addressSize, ByteOrder.LITTLE_ENDIAN);
    }

    static String name(int machine, int addressSize, ByteOrder order) {
        return switch (machine) {
            case I386, IAMCU -> "i386";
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
            case LOONGARCH -> "loongarch" + 8 * addressSize;
            case BPF -> order == ByteOrder.BIG_ENDIAN ? "bpfeb" : "bpfel";
            case SPARC, SPARC32PLUS -> "sparc";
            case SPARCV9 -> "sparcv9";
            case M68K -> "m68k";
            case PARISC -> "hppa";
            case SUPERH -> "sh";
            case IA64 -> "ia64";
            case AVR -> "avr";
            case OPENRISC -> "or1k";
            case ARC_COMPACT, ARC_V2 -> "arc";
            case XTENSA -> "xtensa";
            case MSP430 -> "msp430";
            case NIOS2 -> "nios2";
            case HEXAGON -> "hexagon";
            case MICROBLAZE -> "microblaze";
            case LANAI -> "lanai";
            case VE -> "ve";
            case CSKY -> "csky";
            case ALPHA -> "alpha";
            default -> UNNAMED + machine;
        };
    }
}
