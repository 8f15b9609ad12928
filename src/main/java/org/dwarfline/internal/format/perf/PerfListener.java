package org.dwarfline.internal.format.perf;

import java.io.IOException;
import org.dwarfline.model.AddressRange;
import org.jspecify.annotations.Nullable;

/** Hears a recording's records, in order of time. */
public interface PerfListener {
    /**
     * Code that was mapped.
     *
     * @param offset in the file; for the kernel itself, the address of the symbol that ends {@code path}
     * @param buildId only after {@code --buildid-mmap}
     */
    record Mmap(
            boolean isKernel,
            int pid,
            AddressRange range,
            long offset,
            String path,
            @Nullable String buildId) {}

    void mapped(Mmap mmap);

    /** A new process, which starts with its parent's code. */
    void forked(int pid, int parentPid);

    void executed(int pid);

    /** The process's first thread has ended. Others may go on. */
    void exited(int pid);

    /** The kernel made a function, such as a BPF program. */
    void generatedInKernel(AddressRange range, String name);

    /** A sample that stands for so many occurrences of its event. */
    void sampled(PerfEvent event, long period, PerfSample sample) throws IOException;
}
