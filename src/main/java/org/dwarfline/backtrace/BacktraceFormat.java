package org.dwarfline.backtrace;

import java.util.function.Function;

/** What wrote a frame. More may be added. Of two that could have written a line, the earlier has it. */
public enum BacktraceFormat {
    /** Symbolizer markup. */
    MARKUP(MarkupFrames::new),
    /** An Android tombstone. */
    TOMBSTONE(TombstoneFrames::new),
    /** ASan, TSan, UBSan and their kin, of clang or gcc. */
    SANITIZER(SanitizerFrames::new),
    /** A Linux oops or warning. */
    KERNEL(KernelFrames::new),
    /** {@code backtrace_symbols} and {@code backtrace_symbols_fd}. */
    GLIBC(GlibcFrames::new),
    /** A JVM's crash report. */
    HS_ERR(HotSpotFrames::new),
    /** An address and nothing else. */
    BARE(BareAddresses::new);

    @SuppressWarnings("ImmutableEnumChecker") // It is a constructor.
    final Function<NamedModules, FrameReader> reader;

    BacktraceFormat(Function<NamedModules, FrameReader> reader) {
        this.reader = reader;
    }
}
