package org.dwarfline.internal.unwind;

import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.process.RuntimeAddress;
import org.jspecify.annotations.Nullable;

/** The addresses of one stack, innermost first. */
public final class Backtrace {
    static final int EXACT = 1;
    static final int GUESS = 2;
    static final int SIGNAL_TRAMPOLINE = 4;

    private final LongList addresses = new LongList();
    private final IntList flags = new IntList();
    private @Nullable String earlyEnd;

    Backtrace() {}

    void add(long address, int frameFlags) {
        addresses.add(address);
        flags.add(frameFlags);
    }

    void endEarly(String why) {
        earlyEnd = why;
    }

    public int size() {
        return addresses.size();
    }

    public RuntimeAddress address(int frame) {
        return isExact(frame) ? RuntimeAddress.exact(value(frame)) : RuntimeAddress.returningTo(value(frame));
    }

    /** The address as the stack held it, not moved back into its call. */
    public long value(int frame) {
        return addresses.get(frame);
    }

    /** Whether the address is that of the frame's own instruction, and not the one after a call. */
    public boolean isExact(int frame) {
        return (flags.get(frame) & EXACT) != 0;
    }

    /** Whether it was found with no call-frame information, so that it may be stale, or frames before it missing. */
    public boolean isGuess(int frame) {
        return (flags.get(frame) & GUESS) != 0;
    }

    /** Whether it is the code that a signal handler returns to. The next frame is the one that was interrupted. */
    public boolean isSignalTrampoline(int frame) {
        return (flags.get(frame) & SIGNAL_TRAMPOLINE) != 0;
    }

    /** Why the walk stopped before the outermost frame; null if it got there. */
    public @Nullable String earlyEnd() {
        return earlyEnd;
    }
}
