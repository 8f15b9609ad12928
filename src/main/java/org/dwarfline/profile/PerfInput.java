package org.dwarfline.profile;

import java.io.IOException;
import org.dwarfline.internal.format.perf.PerfHeader;
import org.dwarfline.internal.format.perf.PerfReader;

/** perf.data, from a file or a pipe. */
final class PerfInput implements InputKind {
    @Override
    public boolean recognizes(Input input) {
        return PerfReader.recognizes(input.head);
    }

    @Override
    public Samples read(Input input, Reading reading) throws IOException {
        PerfHeader header = new PerfHeader();
        PerfModules modules = new PerfModules(reading, header, input.path);
        try (StackCopies copies = new StackCopies(reading, header, modules)) {
            PerfStacks stacks = new PerfStacks(reading, header, modules, copies);
            PerfReader reader = new PerfReader(input.head, header, stacks, reading.notes());
            if (PerfReader.isPipe(input.head)) {
                reader.readPipe(input.stream());
            } else {
                reader.readFile(input.file());
            }
            Samples samples = stacks.finish();
            copies.noteEarlyEnds();
            modules.noteUnverified();
            return samples;
        }
    }
}
