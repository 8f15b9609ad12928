package org.dwarfline.internal.unwind;

import java.io.IOException;
import java.util.Arrays;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.shim.FrameCalls;
import org.jspecify.annotations.Nullable;

/** How to get the caller's registers at one place in a function. Immutable. */
final class FrameRules {
    final Machine machine;
    final boolean isSignalFrame;

    private final int returnColumn;
    private final Expression frameAddress;
    /** The registers that differ in the caller. */
    private final int[] changed;
    /** By register; null for one that is lost or unchanged. */
    private final @Nullable Expression[] locations;

    private final boolean isOutermost;

    /** From the words that {@link FrameCalls#rules} gives. */
    FrameRules(long[] words, Machine machine, int returnColumn, boolean isSignalFrame) throws FormatException {
        if (words[0] == 0) {
            throw new FormatException("a frame has no address");
        }
        this.machine = machine;
        this.isSignalFrame = isSignalFrame;
        this.returnColumn = returnColumn;
        frameAddress = new Expression(words, 1, (int) words[0]);
        locations = new Expression[machine.registerCount()];
        int[] numbers = new int[locations.length];
        int changedCount = 0;
        boolean losesReturn = false;
        int at = 1 + Expression.WORDS_PER_OPERATION * (int) words[0];
        for (int number = 0; number < locations.length; number++) {
            int count = (int) words[at++];
            if (count != FrameCalls.SAME_VALUE) {
                numbers[changedCount++] = number;
                locations[number] = count == 0 ? null : new Expression(words, at, count);
                losesReturn |= count == 0 && number == returnColumn;
                at += Expression.WORDS_PER_OPERATION * count;
            }
        }
        changed = Arrays.copyOf(numbers, changedCount);
        isOutermost = losesReturn;
    }

    /** Whether it says that there is no caller, as the start of a program or thread does. */
    boolean isOutermost() {
        return isOutermost;
    }

    /** Whether the return address is where the call left it, which holds only until the function calls another. */
    boolean leavesReturnAddress() {
        return locations[returnColumn] == null;
    }

    void apply(Registers callee, StackMemory memory, Registers caller) throws IOException {
        long frame = frameAddress(callee, memory);
        caller.copyFrom(callee);
        caller.set(machine.stackPointer, frame);
        for (int number : changed) {
            Expression location = locations[number];
            try {
                if (location == null) {
                    caller.forget(number);
                } else {
                    restore(number, location, location.evaluate(callee, memory, frame), callee, memory, caller);
                }
            } catch (DeadEnd e) {
                if (number == returnColumn) {
                    throw e;
                }
                // Most registers play no part in finding the next frames.
                caller.forget(number);
            }
        }
        caller.set(machine.programCounter, DeadEnd.read(caller, returnColumn));
    }

    private void restore(
            int number, Expression location, long result, Registers callee, StackMemory memory, Registers caller)
            throws IOException {
        if (location.isValue()) {
            caller.set(number, result);
            return;
        }
        // GCC's rules still point at a register's slot after it is popped, and a copy of the stack starts above that.
        boolean isPopped =
                number != returnColumn && Unsigned.less(result, callee.stackPointer()) && !memory.holds(result);
        if (!isPopped) {
            caller.set(number, DeadEnd.read(memory, result));
        }
    }

    /** After a step by AArch64's frame pointer the stack pointer is unknown, but x29 points at where x29 is saved. */
    private long frameAddress(Registers callee, StackMemory memory) throws IOException {
        Expression savedPointer = locations[machine.framePointer];
        if (!callee.has(machine.stackPointer) && savedPointer != null && savedPointer.isOffsetFromFrame()) {
            return DeadEnd.read(callee, machine.framePointer) - savedPointer.offset();
        }
        return frameAddress.evaluate(callee, memory, 0);
    }
}
