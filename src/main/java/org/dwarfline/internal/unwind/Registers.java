package org.dwarfline.internal.unwind;

import java.util.stream.IntStream;

/** The general registers of one frame, as far as they are known. For one thread. */
public final class Registers {
    /** A place in a layout for a register that unwinding has no use for. */
    private static final int OTHER = -1;

    // The DWARF numbers of the words of Linux's perf_event_x86_regs, user_regs_struct and sigcontext.
    private static final int[] X86_64_PERF = {
        0, 3, 2, 1, 4, 5, 6, 7, 16, OTHER, OTHER, OTHER, OTHER, OTHER, OTHER, OTHER, 8, 9, 10, 11, 12, 13, 14, 15
    };
    private static final int[] X86_64_PTRACE = {
        15, 14, 13, 12, 6, 3, 11, 10, 9, 8, 0, 2, 1, 4, 5, OTHER, 16, OTHER, OTHER, 7
    };
    private static final int[] X86_64_SIGNAL = {8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16};
    /** Every layout has x0 to x30, sp and pc in that order. */
    private static final int[] AARCH64 = IntStream.rangeClosed(0, 32).toArray();

    /** All above Linux's 48 bits of user addresses. */
    private static final long USUAL_AUTHENTICATION_BITS = -1L << 48;

    final Machine machine;
    private final long[] values;
    private long known;
    private long authenticationBits;

    Registers(Machine machine) {
        this.machine = machine;
        values = new long[machine.registerCount()];
        authenticationBits = machine == Machine.AARCH64 ? USUAL_AUTHENTICATION_BITS : 0;
    }

    /** From a perf sample, which has one value for each bit of the mask. */
    public static Registers ofPerf(Machine machine, long mask, long[] sampled) {
        int[] layout = machine == Machine.X86_64 ? X86_64_PERF : AARCH64;
        Registers registers = new Registers(machine);
        for (int bit = 0, next = 0; bit < layout.length && next < sampled.length; bit++) {
            if ((mask >>> bit & 1) != 0) {
                registers.setUnlessOther(layout[bit], sampled[next++]);
            }
        }
        return registers;
    }

    /** From the words that ptrace gives and a core dump holds. */
    public static Registers ofPtrace(Machine machine, long[] words) {
        int[] layout = machine == Machine.X86_64 ? X86_64_PTRACE : AARCH64;
        Registers registers = new Registers(machine);
        for (int i = 0; i < Math.min(layout.length, words.length); i++) {
            registers.setUnlessOther(layout[i], words[i]);
        }
        return registers;
    }

    /** The DWARF numbers of the words that the kernel saves when it delivers a signal. */
    int[] signalLayout() {
        return machine == Machine.X86_64 ? X86_64_SIGNAL : AARCH64;
    }

    private void setUnlessOther(int number, long value) {
        if (number != OTHER) {
            set(number, value);
        }
    }

    /** Says which bits of a return address hold its pointer authentication code, where the kernel has told. */
    public void setAuthenticationBits(long mask) {
        authenticationBits = mask;
    }

    long withoutAuthentication(long address) {
        return address & ~authenticationBits;
    }

    public long stackPointer() {
        return values[machine.stackPointer];
    }

    public long programCounter() {
        return values[machine.programCounter];
    }

    boolean has(long number) {
        return number >= 0 && number < values.length && (known >>> number & 1) != 0;
    }

    long get(int number) {
        return values[number];
    }

    void set(int number, long value) {
        values[number] = value;
        known |= 1L << number;
    }

    void forget(int number) {
        known &= ~(1L << number);
    }

    void forgetAll() {
        known = 0;
    }

    void copyFrom(Registers other) {
        System.arraycopy(other.values, 0, values, 0, values.length);
        known = other.known;
        authenticationBits = other.authenticationBits;
    }
}
