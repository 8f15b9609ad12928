package org.dwarfline.coredump;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.format.core.CoreNotes;
import org.jspecify.annotations.Nullable;

/** The signal that ended a process. */
public final class Signal {
    private static final List<String> NAMES =
            List.of(("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM "
                            + "TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
                    .split(" "));
    private static final int SIGILL = 4;
    private static final int SIGBUS = 7;
    private static final int SIGFPE = 8;
    private static final int SIGSEGV = 11;
    private static final int SIGSTOP = 19;
    private static final int SI_USER = 0;
    private static final int SI_TKILL = -6;
    private static final int SI_KERNEL = 0x80;

    private final int number;
    private final CoreNotes.@Nullable SignalInfo info;

    private Signal(int number, CoreNotes.@Nullable SignalInfo info) {
        this.number = number;
        this.info = info;
    }

    /** Empty for the snapshot of a live process, which a debugger has only stopped. */
    static Optional<Signal> of(CoreNotes notes) {
        CoreNotes.SignalInfo info = notes.signal();
        int number = notes.threads().getFirst().signal();
        return number == 0 || number == SIGSTOP
                ? Optional.empty()
                : Optional.of(new Signal(number, info != null && info.number() == number ? info : null));
    }

    public int number() {
        return number;
    }

    /** Such as "SIGSEGV". */
    public String name() {
        return number <= NAMES.size() ? "SIG" + NAMES.get(number - 1) : "signal " + number;
    }

    /** The memory or the instruction that faulted; empty if the signal was sent, or the core does not say. */
    public OptionalLong faultAddress() {
        boolean isFault = number == SIGILL || number == SIGBUS || number == SIGFPE || number == SIGSEGV;
        return isFault && info != null && info.code() > 0 && info.code() < SI_KERNEL
                ? OptionalLong.of(info.detail())
                : OptionalLong.empty();
    }

    private String cause(CoreNotes.SignalInfo known) {
        if (known.code() == SI_USER || known.code() == SI_TKILL) {
            return " (sent by process " + (int) known.detail() + ")";
        }
        List<String> causes = switch (number) {
            case SIGSEGV -> List.of("address not mapped", "access not permitted");
            case SIGBUS -> List.of("misaligned address", "no such physical address");
            case SIGFPE -> List.of("integer division by zero", "integer overflow");
            default -> List.of();
        };
        return known.code() >= 1 && known.code() <= causes.size() ? " (" + causes.get(known.code() - 1) + ")" : "";
    }

    /** Such as "SIGSEGV (address not mapped) at 0x8". */
    @Override
    public String toString() {
        OptionalLong address = faultAddress();
        return name()
                + (info == null ? "" : cause(info))
                + (address.isPresent() ? " at " + Unsigned.hex(address.getAsLong()) : "");
    }
}
