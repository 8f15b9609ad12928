package org.dwarfline.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.dwarfline.coredump.CoreDump;
import org.dwarfline.coredump.CoreThread;
import org.dwarfline.coredump.Signal;
import org.dwarfline.coredump.StackFrame;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.json.JsonOutput;
import org.dwarfline.model.Address;
import org.dwarfline.process.NativeModule;

/** Writes one JSON object for each frame of a core. */
final class CoreRecords {
    private static final int WRITE_SIZE = 1 << 16;

    private final OutputStream out;
    private final Output pending = new Output();
    private final JsonOutput json = new JsonOutput(pending);

    CoreRecords(OutputStream out) {
        this.out = out;
    }

    void write(CoreDump core, List<CoreThread> threads) throws IOException {
        for (CoreThread thread : threads) {
            for (int i = 0; i < thread.frames().size(); i++) {
                json.open('{');
                json.key("thread").unsigned(thread.id());
                if (thread.isCrashed()) {
                    core.signal().ifPresent(this::write);
                }
                json.key("index").unsigned(i);
                write(thread.frames().get(i));
                if (i == thread.frames().size() - 1 && thread.earlyEnd() != null) {
                    json.key("early_end").string(thread.earlyEnd());
                }
                json.endLine();
                if (pending.size() >= WRITE_SIZE) {
                    pending.drainTo(out);
                }
            }
        }
        pending.drainTo(out);
    }

    private void write(Signal signal) {
        json.key("signal").string(signal.name());
        signal.faultAddress().ifPresent(address -> json.key("fault_address").string(Unsigned.hex(address)));
    }

    private void write(StackFrame frame) {
        json.key("pc").string(Unsigned.hex(frame.address().value()));
        NativeModule module = frame.answer().module();
        if (module != null) {
            json.key("module").string(module.name());
        }
        Address address = frame.answer().address();
        if (address != null) {
            json.key("address").string(Unsigned.hex(address.value()));
        }
        if (frame.isGuess()) {
            json.key("guess").literal("true");
        }
        if (frame.isSignalTrampoline()) {
            json.key("signal_trampoline").literal("true");
        }
        json.answer(frame.answer().frames(), frame.answer().miss());
    }
}
