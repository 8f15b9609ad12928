package org.dwarfline.backtrace;

/** What wrote a frame. More may be added. */
public enum BacktraceFormat {
    /** {@code backtrace_symbols} and {@code backtrace_symbols_fd}. */
    GLIBC,
    /** ASan, TSan, UBSan and their kin, of clang or gcc. */
    SANITIZER,
    /** A JVM's crash report. */
    HS_ERR,
    /** Symbolizer markup. */
    MARKUP,
    /** An Android tombstone. */
    TOMBSTONE,
    /** A Linux oops or warning. */
    KERNEL,
    /** An address and nothing else. */
    BARE
}
