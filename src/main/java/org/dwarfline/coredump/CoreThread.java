package org.dwarfline.coredump;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A thread and its stack.
 *
 * @param id the kernel's number for it
 * @param isCrashed whether it got the signal that ended the process
 * @param frames innermost first
 * @param earlyEnd why the frames stop before the thread's start; null if they reach it
 */
public record CoreThread(
        long id,
        boolean isCrashed,
        List<StackFrame> frames,
        @Nullable String earlyEnd) {}
