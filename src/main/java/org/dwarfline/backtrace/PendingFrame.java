package org.dwarfline.backtrace;

import java.util.function.Supplier;
import org.dwarfline.process.ModuleAddress;
import org.jspecify.annotations.Nullable;

/** A frame that has been read. Its reader describes it, and it is resolved later, on any thread. */
final class PendingFrame {
    /** What its printer did to the return addresses of its stack. */
    enum Rule {
        /** Its address stands by itself, and says nothing of the frames around it. */
        ALONE,
        /** Nothing, so that a signal makes exceptions. */
        RAW,
        /** It took 1 off. */
        MOVED_BACK
    }

    static final int UNNUMBERED = -1;

    final BacktraceFormat format;
    /** Whether the text names its function. */
    final boolean isNamed;

    /** As the text names it. */
    String module;

    /** It may open the module's file. */
    Supplier<ModuleAddress> address;

    /** Set if the text does not say where its module lay, until {@link LoadAddresses} has placed it. */
    @Nullable
    Unplaced unplaced;

    Rule rule = Rule.ALONE;
    int index = UNNUMBERED;
    boolean isTrampoline;

    /** Whether it counts as a frame only if it turns out to be code. */
    boolean isGuess;

    /** Whether a later line has said it better. */
    boolean isWithdrawn;

    /** Whether a build id vouches for its file. */
    boolean isVerified;

    /** What it shares with other stacks of one process. A file that one of them refuses is refused for all. */
    @Nullable
    Object report;

    /** As {@link LogLine#number}. */
    long line;

    /** Null unless it stands in a JSON string. */
    JsonStrings.@Nullable End quoted;

    PendingFrame(BacktraceFormat format, String module, boolean isNamed, Supplier<ModuleAddress> address) {
        this.format = format;
        this.module = module;
        this.isNamed = isNamed;
        this.address = address;
    }

    static PendingFrame of(BacktraceFormat format, Unplaced unplaced) {
        PendingFrame frame = new PendingFrame(
                format,
                LoadAddresses.UNNAMED.module().name(),
                !unplaced.symbol().isEmpty(),
                () -> LoadAddresses.UNNAMED);
        frame.unplaced = unplaced;
        return frame;
    }

    PendingFrame asGuess() {
        isGuess = true;
        return this;
    }

    /** {@code number} is what the text numbers it, or {@link #UNNUMBERED}. */
    PendingFrame inStack(Rule stackRule, int number) {
        rule = stackRule;
        index = number;
        return this;
    }

    /** Whether it is the very next frame of the other's stack. */
    boolean isCallerOf(PendingFrame callee) {
        return continues(callee)
                && ((index == UNNUMBERED || callee.index == UNNUMBERED)
                        ? line - callee.line <= 1
                        : index == callee.index + 1);
    }

    /** Whether it may be a later frame of the other's stack. */
    boolean continues(PendingFrame earlier) {
        return rule != Rule.ALONE
                && earlier.rule != Rule.ALONE
                && line - earlier.line <= FrameReader.MAX_GAP
                && (index == UNNUMBERED || index > earlier.index);
    }
}
