package org.dwarfline.internal.unwind;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.object.ModuleImage;
import org.jspecify.annotations.Nullable;

/** One walk of a stack: by call-frame information where there is some, and otherwise by frame pointers. */
public final class Unwinder {
    private final Machine machine;
    private final StackMemory memory;
    private final CodeMap codeMap;
    private final Backtrace backtrace = new Backtrace();
    /** The frames that were no higher on the stack than their callees. Every loop has one. */
    private final Set<List<Long>> descents = new HashSet<>();

    private Registers current;
    private Registers caller;
    /** Those of {@link Backtrace}, for the current frame. */
    private int flags = Backtrace.EXACT;

    private Unwinder(Registers registers, StackMemory memory, CodeMap codeMap) {
        machine = registers.machine;
        this.memory = memory;
        this.codeMap = codeMap;
        current = new Registers(machine);
        caller = new Registers(machine);
        current.copyFrom(registers);
    }

    /** The stack of a thread that stopped with these registers. What goes wrong ends it early, with the reason. */
    public static Backtrace unwind(Registers registers, StackMemory memory, CodeMap code, int maxFrames) {
        Unwinder walk = new Unwinder(registers, memory, code);
        try {
            while (walk.step()) {
                if (walk.backtrace.size() >= maxFrames) {
                    throw new DeadEnd("it has more frames than the limit of " + maxFrames);
                }
            }
        } catch (IOException e) {
            walk.backtrace.endEarly(String.valueOf(e.getMessage()));
        }
        return walk.backtrace;
    }

    /** Adds the current frame and moves to its caller; false if it is the outermost. */
    private boolean step() throws IOException {
        long address = DeadEnd.read(current, machine.programCounter);
        boolean isExact = (flags & Backtrace.EXACT) != 0;
        // A call that does not return may be its function's last instruction.
        long instruction = isExact ? address : address - 1;
        Code code = codeMap.at(instruction);
        FrameRules rules;
        boolean isTrampoline = false;
        try {
            if (!isExact && code != null && isPlanted(code, address)) {
                instruction = address;
                flags |= Backtrace.EXACT;
            }
            rules = code == null ? null : code.frames.rulesAt(code.linkAddress(instruction), machine);
            isTrampoline = rules != null && rules.isSignalFrame;
            if ((rules == null || isTrampoline) && isTrampoline(address)) {
                isTrampoline = true;
                rules = null;
            }
        } finally {
            backtrace.add(address, isTrampoline ? flags | Backtrace.EXACT | Backtrace.SIGNAL_TRAMPOLINE : flags);
        }
        flags = isTrampoline ? Backtrace.EXACT : 0;
        if (rules != null) {
            if (rules.isOutermost()) {
                return false;
            }
            if (rules.leavesReturnAddress() && !(isExact && machine == Machine.AARCH64)) {
                throw new DeadEnd("the call-frame information does not say where the return address is");
            }
            rules.apply(current, memory, caller);
        } else if (isTrampoline) {
            SignalFrames.restore(current, memory, caller);
        } else {
            flags = Backtrace.GUESS;
            guess(code, isExact);
        }
        moveToCaller(isTrampoline);
        return true;
    }

    /** A coroutine's first frame returns to the start of a function, and the byte before that is another's. */
    private boolean isPlanted(Code code, long address) throws IOException {
        long linked = code.linkAddress(address);
        return code.frames.startsFunction(linked)
                && code.frames.image() instanceof ModuleImage image
                && !CallSites.followsCall(machine, image, linked);
    }

    private boolean isTrampoline(long address) throws IOException {
        return SignalFrames.isTrampoline(machine, address, codeMap.at(address), memory);
    }

    private void moveToCaller(boolean wasInterrupted) throws DeadEnd {
        long address = caller.withoutAuthentication(caller.programCounter());
        if (address == 0 && !wasInterrupted) {
            throw new DeadEnd("the next return address is 0");
        }
        caller.set(machine.programCounter, address);
        // A stack may go on lower down, as after a signal or in a coroutine.
        if (!Unsigned.less(current.stackPointer(), caller.stackPointer())
                && !descents.add(List.of(address, caller.stackPointer()))) {
            throw new DeadEnd("its frames form a loop, so the stack is damaged");
        }
        Registers spare = current;
        current = caller;
        caller = spare;
    }

    private void guess(@Nullable Code code, boolean isExact) throws IOException {
        if (code != null) {
            // Assembly that has no rules, such as the end of glibc's clone, has seldom pushed anything.
            boolean mayBeBare = isExact && machine == Machine.X86_64 && code.frames.image() != null;
            if (!(mayBeBare && returnFromCall()) && !followFramePointer()) {
                throw new DeadEnd(code.frames.lack() + ", and the frame pointer leads to no caller");
            }
        } else if (!isExact || !(returnFromCall() || followFramePointer())) {
            throw new DeadEnd("there is no code at " + Unsigned.hex(current.programCounter()));
        }
    }

    /** Supposes that the stack is as a call left it, which it is after a call through a bad pointer. */
    private boolean returnFromCall() throws IOException {
        caller.copyFrom(current);
        if (machine == Machine.AARCH64) {
            return current.has(Machine.LINK_REGISTER) && returnTo(current.get(Machine.LINK_REGISTER));
        }
        long top = current.stackPointer();
        caller.set(machine.stackPointer, top + Long.BYTES);
        return memory.holds(top) && returnTo(memory.word(top));
    }

    /** The frame pointer holds the address of a record: the caller's frame pointer, and then the return address. */
    private boolean followFramePointer() throws IOException {
        long record = current.get(machine.framePointer);
        if (!current.has(machine.framePointer)
                || record % Long.BYTES != 0
                || Unsigned.less(record, current.stackPointer())
                || !memory.holds(record)
                || !memory.holds(record + Long.BYTES)) {
            return false;
        }
        caller.copyFrom(current);
        caller.forgetAll();
        caller.set(machine.framePointer, memory.word(record));
        caller.set(machine.stackPointer, record + 2 * Long.BYTES);
        if (machine == Machine.AARCH64) {
            // The record may be anywhere in its frame, so that value is only a lower bound.
            caller.forget(machine.stackPointer);
        }
        return returnTo(memory.word(record + Long.BYTES));
    }

    /** Accepts a guess only if a call can return there. */
    private boolean returnTo(long saved) throws IOException {
        long address = current.withoutAuthentication(saved);
        caller.set(machine.programCounter, address);
        Code code = codeMap.at(address - 1);
        ModuleImage image = code == null ? null : code.frames.image();
        return (code != null && (image == null || CallSites.followsCall(machine, image, code.linkAddress(address))))
                || isTrampoline(address);
    }
}
