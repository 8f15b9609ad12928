package org.dwarfline.internal.unwind;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.dwarfline.internal.object.ModuleImage;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the frame that Linux builds to deliver a signal. Its trampoline is told by its code, since on AArch64,
 * and in musl, it has no call-frame information.
 */
final class SignalFrames {
    /** mov $15, %rax, and the first byte of syscall. */
    private static final long X86_64_CODE = 0x0f0000000fc0c748L;
    /** mov x8, #139; svc #0. */
    private static final long AARCH64_CODE = 0xd4000001d2801168L;

    /** From the stack pointer to the first register, which is in a ucontext. */
    private static final int X86_64_REGISTERS = 40;
    /** Past a siginfo, the head of a ucontext, and the fault's address. */
    private static final int AARCH64_REGISTERS = 128 + 176 + 8;

    private SignalFrames() {}

    static boolean isTrampoline(Machine machine, long address, @Nullable Code code, StackMemory memory)
            throws IOException {
        long wanted = machine == Machine.X86_64 ? X86_64_CODE : AARCH64_CODE;
        if (code == null) {
            return false;
        }
        if (memory.holds(address)) {
            return memory.word(address) == wanted;
        }
        ModuleImage image = code.frames.image();
        byte[] bytes = image == null ? new byte[0] : image.bytesAt(code.linkAddress(address), Long.BYTES);
        return bytes.length == Long.BYTES
                && ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong() == wanted;
    }

    static void restore(Registers trampoline, StackMemory memory, Registers interrupted) throws IOException {
        Machine machine = trampoline.machine;
        long address = DeadEnd.read(trampoline, machine.stackPointer)
                + (machine == Machine.X86_64 ? X86_64_REGISTERS : AARCH64_REGISTERS);
        interrupted.copyFrom(trampoline);
        for (int number : trampoline.signalLayout()) {
            interrupted.set(number, DeadEnd.read(memory, address));
            address += Long.BYTES;
        }
    }
}
