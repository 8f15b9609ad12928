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
    /** The line that Linux logs when a program faults. */
    SEGFAULT(SegfaultFrames::new),
    /** systemd-coredump, and {@code coredumpctl info}. */
    SYSTEMD(SystemdFrames::new),
    /** The C stack of Python's faulthandler. */
    PYTHON(PythonFrames::new),
    /** glog and Abseil. */
    GLOG(GlogFrames::new),
    /** Boost.Stacktrace. */
    BOOST(_ -> NumberedFrames.BOOST),
    /** C++23's {@code std::stacktrace}. */
    STD_STACKTRACE(_ -> NumberedFrames.STD_STACKTRACE),
    /** Rust, with {@code RUST_BACKTRACE=full}. */
    RUST(_ -> NumberedFrames.RUST),
    /** Node.js. */
    NODE(_ -> NumberedFrames.NODE),
    /** gdb. */
    GDB(_ -> new GdbFrames()),
    /** elfutils' eu-stack. */
    EU_STACK(EuStackFrames::new),
    /** Valgrind. */
    VALGRIND(_ -> new ValgrindFrames()),
    /** HotSpot's native memory tracking. */
    NMT(_ -> new MemoryTrackingFrames()),
    /** {@code backtrace_symbols} and {@code backtrace_symbols_fd}, also when the program has demangled their names. */
    GLIBC(GlibcFrames::new),
    /** A JVM's crash report. */
    HS_ERR(HotSpotFrames::new),
    /** Seastar, as in ScyllaDB and Redpanda. */
    SEASTAR(SeastarFrames::new),
    /** bpftrace's stack of a process that has gone. */
    BPFTRACE(_ -> new BpftraceFrames()),
    /** An address and nothing else. */
    BARE(BareAddresses::new);

    @SuppressWarnings("ImmutableEnumChecker") // It is a constructor.
    final Function<NamedModules, FrameReader> reader;

    BacktraceFormat(Function<NamedModules, FrameReader> reader) {
        this.reader = reader;
    }
}
