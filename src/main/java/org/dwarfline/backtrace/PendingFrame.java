package org.dwarfline.backtrace;

import java.util.function.Supplier;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Text;
import org.dwarfline.process.RuntimeResolution;
import org.jspecify.annotations.Nullable;

/** A frame that has been read, and can be looked up later on any thread. */
final class PendingFrame {
    private final BacktraceFormat format;
    private final String module;
    private final long offset;
    private final boolean isNamed;
    private final Supplier<RuntimeResolution> lookUp;
    private boolean isGuess;

    /** {@code offset} is any number that is close for frames whose code is close. */
    PendingFrame(
            BacktraceFormat format, String module, long offset, boolean isNamed, Supplier<RuntimeResolution> lookUp) {
        this.format = format;
        this.module = module;
        this.offset = offset;
        this.isNamed = isNamed;
        this.lookUp = lookUp;
    }

    /** Makes it count as a frame only if it turns out to be code. */
    PendingFrame asGuess() {
        isGuess = true;
        return this;
    }

    /** The high bits keep the frames of one module together. */
    long sortKey() {
        return offset ^ ((long) module.hashCode() << 40);
    }

    @Nullable
    NativeFrame resolve() {
        RuntimeResolution answer = lookUp.get();
        for (Frame frame : answer.frames()) {
            Text name = frame.subprogram().linkageName();
            if (name != null) {
                // The name remembers this, so it is done here in parallel and not by the one thread that writes.
                name.demangled();
            }
        }
        return isGuess && answer.frames().isEmpty() ? null : new NativeFrame(format, module, isNamed, answer);
    }
}
