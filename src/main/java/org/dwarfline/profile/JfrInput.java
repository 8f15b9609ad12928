package org.dwarfline.profile;

import java.io.IOException;
import java.util.Arrays;

/** JFR recordings, above all those of async-profiler with {@code features=pcaddr}. */
final class JfrInput implements InputKind {
    private static final byte[] MAGIC = {'F', 'L', 'R', 0};

    @Override
    public boolean recognizes(Input input) {
        return Arrays.equals(input.head, 0, Math.min(MAGIC.length, input.head.length), MAGIC, 0, MAGIC.length);
    }

    @Override
    public Samples read(Input input, Reading reading) throws IOException {
        OptionalLibrary.JFR.require();
        reading.requireNoPids();
        return JfrStacks.read(input.file(), reading);
    }
}
