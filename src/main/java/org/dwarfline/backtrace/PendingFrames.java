package org.dwarfline.backtrace;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.Binary;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.Text;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.RuntimeResolution;
import org.jspecify.annotations.Nullable;

/** Resolves a block of frames: places them, looks them up, and takes back what came from a file of another build. */
final class PendingFrames {
    /** A file, within a crash report or a run of frames that lie close together. */
    private record Use(Object scope, Binary binary) {}

    private final List<PendingFrame> pending;
    private final ModuleAddress[] addresses;
    /** For each frame, the first of its run. */
    private final PendingFrame[] runs;

    private final Map<Use, Miss> refusals = new HashMap<>();

    private PendingFrames(List<PendingFrame> pending) {
        this.pending = pending;
        addresses = new ModuleAddress[pending.size()];
        runs = new PendingFrame[pending.size()];
    }

    /** In their order, with null for each that turned out to be no frame. */
    static @Nullable NativeFrame[] resolve(List<PendingFrame> pending, NamedModules modules) {
        return new PendingFrames(pending).resolve(modules);
    }

    private @Nullable NativeFrame[] resolve(NamedModules modules) {
        for (int first = 0, i = 0; i < runs.length; i++) {
            runs[i] = pending.get(first);
            if (i + 1 == runs.length || pending.get(i + 1).line - pending.get(i).line > FrameReader.MAX_GAP) {
                LoadAddresses.place(pending.subList(first, i + 1), modules);
                first = i + 1;
            }
        }
        Parallel.forEachIfWorthwhile(
                addresses.length, i -> addresses[i] = pending.get(i).address.get());
        ReturnAddresses.check(pending, addresses, modules.code, this::refuse);
        List<RuntimeResolution> results = ModuleAddress.resolveAll(Arrays.asList(addresses));
        for (int i = 0; i < addresses.length; i++) {
            PendingFrame frame = pending.get(i);
            // A kernel's frames are each checked by a size, and one that does not fit may be a namesake's.
            if (results.get(i).address() == null
                    && results.get(i).miss() instanceof Miss miss
                    && miss.reason() == Miss.Reason.BUILD_ID_DIFFERS
                    && !frame.isGuess
                    && frame.format != BacktraceFormat.KERNEL) {
                refuse(miss, i);
            }
        }
        @Nullable NativeFrame[] frames = new NativeFrame[addresses.length];
        Parallel.forEachIfWorthwhile(frames.length, i -> frames[i] = frame(i, results.get(i)));
        return frames;
    }

    private @Nullable Use useOf(int index) {
        PendingFrame frame = pending.get(index);
        Binary binary =
                frame.isVerified ? null : addresses[index].module().binary().orElse(null);
        return binary == null ? null : new Use(frame.report != null ? frame.report : runs[index], binary);
    }

    private void refuse(Miss miss, int index) {
        if (useOf(index) instanceof Use use) {
            refusals.putIfAbsent(use, miss);
        }
    }

    private @Nullable NativeFrame frame(int index, RuntimeResolution found) {
        Miss refusal = refusals.isEmpty() ? null : refusals.get(useOf(index));
        RuntimeResolution result =
                refusal == null ? found : new RuntimeResolution(found.module(), null, Resolution.missed(refusal));
        for (Frame frame : result.frames()) {
            if (frame.subprogram().linkageName() instanceof Text name) {
                // The name remembers this, so it is done here in parallel and not by the one thread that writes.
                name.demangled();
            }
        }
        PendingFrame frame = pending.get(index);
        return frame.isWithdrawn || (frame.isGuess && result.frames().isEmpty())
                ? null
                : new NativeFrame(frame.format, frame.module, frame.isNamed, result);
    }
}
