package org.dwarfline.coredump;

import org.dwarfline.process.RuntimeAddress;
import org.dwarfline.process.RuntimeResolution;

/**
 * One frame of a thread's stack.
 *
 * @param address as the stack held it, not moved back into its call
 * @param answer its module, its link-time address, and its function with the calls inlined there
 * @param isGuess whether it was found with no call-frame information, so that it may be stale, or frames before it missing
 * @param isSignalTrampoline whether a signal handler returns here, so that the next frame is the one that was interrupted
 */
public record StackFrame(
        RuntimeAddress address, RuntimeResolution answer, boolean isGuess, boolean isSignalTrampoline) {}
