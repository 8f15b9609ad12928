package org.dwarfline.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.coredump.CoreDump;
import org.dwarfline.coredump.CoreThread;
import org.dwarfline.coredump.StackFrame;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.print.FrameText;
import org.dwarfline.internal.print.SourceLines;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.model.Address;
import org.dwarfline.model.Text;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeResolution;

/** Writes a core's stacks for people. */
final class CoreText {
    private static final int WRITE_SIZE = 1 << 16;

    private final OutputStream out;
    private final Output pending = new Output();
    private final FrameText frames;
    private final Map<NativeModule, Text> names = new HashMap<>();

    CoreText(OutputStream out, FrameFlags flags) {
        this.out = out;
        frames = new FrameText(
                pending,
                flags.isColoured(),
                flags.context().isPresent() ? new SourceLines(flags.context().getAsInt()) : null);
    }

    void write(CoreDump core, List<CoreThread> threads) throws IOException {
        String fate = core.signal().map(signal -> "got " + signal).orElse("was running");
        pending.text(Text.of("Process " + core.pid() + " (" + core.command() + ") " + fate));
        pending.write('\n');
        for (CoreThread thread : threads) {
            pending.ascii("\nThread ");
            pending.decimal(thread.id());
            pending.ascii(thread.isCrashed() ? " (crashed)\n" : "\n");
            for (int i = 0; i < thread.frames().size(); i++) {
                write(i, thread.frames().get(i));
                if (pending.size() >= WRITE_SIZE) {
                    pending.drainTo(out);
                }
            }
            if (thread.earlyEnd() != null) {
                pending.ascii("The stack ends early: ");
                pending.text(Text.of(thread.earlyEnd()));
                pending.write('\n');
            }
        }
        pending.drainTo(out);
    }

    private void write(int number, StackFrame frame) {
        pending.write('#');
        pending.decimal(number);
        pending.ascii(number < 10 ? "  " : " ");
        pending.hex(frame.address().value(), 16);
        RuntimeResolution answer = frame.answer();
        NativeModule module = answer.module();
        if (module != null) {
            pending.ascii(" (");
            pending.text(names.computeIfAbsent(module, _ -> Text.of(FileNames.baseName(module.name()))));
            Address address = answer.address();
            if (address != null) {
                pending.write('+');
                pending.hex(address.value(), 1);
            }
            pending.write(')');
        }
        if (frame.isGuess()) {
            pending.ascii(" [guess]");
        }
        if (frame.isSignalTrampoline()) {
            pending.ascii(" <signal handler called>");
        } else if (!answer.frames().isEmpty()) {
            pending.ascii(" in ");
            frames.write(answer.frames(), "\n");
        }
        pending.write('\n');
    }
}
