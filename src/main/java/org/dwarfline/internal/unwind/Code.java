package org.dwarfline.internal.unwind;

import java.util.function.Supplier;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;

/** A piece of executable memory, and where its module was loaded. Safe for any number of threads. */
public final class Code {
    /** Code that a program wrote as it ran. */
    public static final Code GENERATED = ofBias(
            new CallFrames(
                    "the code",
                    () -> {
                        throw new MissException(Miss.Reason.NO_BINARY, "it is in no known file");
                    },
                    () -> null),
            0);

    final CallFrames frames;
    private final Lazy<Long> bias;

    private Code(CallFrames frames, Supplier<Long> bias) {
        this.frames = frames;
        this.bias = new Lazy<>(bias);
    }

    /** {@code bias} is what the loader added to the module's link-time addresses. */
    public static Code ofBias(CallFrames frames, long bias) {
        return new Code(frames, () -> bias);
    }

    /** An executable mapping, which has the byte at {@code offset} of its file at the address {@code start}. */
    public static Code ofFileOffset(CallFrames frames, long start, long offset) {
        return new Code(frames, () -> start - frames.addressOfMapping(offset));
    }

    long linkAddress(long address) {
        return address - bias.get();
    }
}
