package org.dwarfline.backtrace;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Text;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.RuntimeResolution;
import org.jspecify.annotations.Nullable;

/**
 * A frame that has been read, and can be resolved later on any thread.
 *
 * @param address may open the module's file
 * @param isGuess whether it counts as a frame only if it turns out to be code
 */
record PendingFrame(
        BacktraceFormat format, String module, boolean isNamed, Supplier<ModuleAddress> address, boolean isGuess) {
    PendingFrame(BacktraceFormat format, String module, boolean isNamed, Supplier<ModuleAddress> address) {
        this(format, module, isNamed, address, false);
    }

    PendingFrame asGuess() {
        return new PendingFrame(format, module, isNamed, address, true);
    }

    /** In their order, with null for each guess that was wrong. */
    static @Nullable NativeFrame[] resolveAll(List<PendingFrame> pending) {
        ModuleAddress[] addresses = new ModuleAddress[pending.size()];
        Parallel.forEachIfWorthwhile(
                addresses.length, i -> addresses[i] = pending.get(i).address.get());
        List<RuntimeResolution> results = ModuleAddress.resolveAll(Arrays.asList(addresses));
        @Nullable NativeFrame[] frames = new NativeFrame[addresses.length];
        Parallel.forEachIfWorthwhile(
                frames.length, i -> frames[i] = pending.get(i).with(results.get(i)));
        return frames;
    }

    private @Nullable NativeFrame with(RuntimeResolution result) {
        for (Frame frame : result.frames()) {
            if (frame.subprogram().linkageName() instanceof Text name) {
                // The name remembers this, so it is done here in parallel and not by the one thread that writes.
                name.demangled();
            }
        }
        return isGuess && result.frames().isEmpty() ? null : new NativeFrame(format, module, isNamed, result);
    }
}
