package org.dwarfline.internal.object;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.function.FailableRunnable;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.InflatedSource;
import org.dwarfline.internal.io.Memory;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.io.ZstdInflation;
import org.dwarfline.internal.object.ObjectFile.Piece;
import org.jspecify.annotations.Nullable;

/** Reads, inflates and relocates DWARF sections in private memory, in parallel. */
public final class SectionLoader {
    /** The suffix of the sections in a split DWARF file. */
    public static final String SPLIT = ".dwo";

    private static final long BYTES_PER_READ = 8 << 20;
    /** Less than this is done sooner than a thread starts. */
    private static final long WORTH_THREADS = 1 << 20;

    /** The costliest sorts first. */
    private record Job(long cost, FailableRunnable<IOException> work) implements Comparable<Job> {
        @Override
        public int compareTo(Job other) {
            return Long.compare(other.cost, cost);
        }
    }

    private final ObjectFile file;
    private final Memory memory;
    private final List<Job> jobs = new ArrayList<>();
    private final Map<DebugSection, Storage> loaded = new EnumMap<>(DebugSection.class);
    private final Map<Integer, Piece> pieces = new HashMap<>();
    private long totalSize;

    private SectionLoader(ObjectFile file, Memory memory) {
        this.file = file;
        this.memory = memory;
    }

    /** {@code suffix} is {@link #SPLIT}, or empty. */
    public static DebugSections load(ObjectFile file, Set<DebugSection> wanted, String suffix, Memory memory)
            throws IOException {
        SectionLoader loader = new SectionLoader(file, memory);
        DebugSections sections = new DebugSections(loader.loaded, file.order());
        try {
            for (DebugSection kind : wanted) {
                loader.plan(kind, suffix);
            }
            loader.run();
            file.relocate(loader.pieces);
            file.source().requireUnchanged();
            return sections;
        } catch (IOException | RuntimeException | Error e) {
            sections.close();
            throw e;
        }
    }

    /** The same without .debug_info, if its units stay on disk. It takes ownership of those. */
    public static DebugSections loadAround(
            @Nullable UnitsOnDisk onDisk, ObjectFile file, Set<DebugSection> wanted, Memory memory) throws IOException {
        if (onDisk == null) {
            return load(file, wanted, "", memory);
        }
        Set<DebugSection> others = EnumSet.copyOf(wanted);
        others.remove(DebugSection.INFO);
        try {
            DebugSections sections = load(file, others, "", memory);
            sections.leaveOnDisk(onDisk);
            return sections;
        } catch (IOException | RuntimeException | Error e) {
            onDisk.close();
            throw e;
        }
    }

    /** The bytes that these sections take once they are inflated. */
    public static long sizeOf(ObjectFile file, Set<DebugSection> kinds) throws IOException {
        long size = 0;
        for (Section section : file.sections()) {
            for (DebugSection kind : kinds) {
                size += kind.isNamed(section.name(), "") && section.hasBytes()
                        ? Compression.of(file, section).size()
                        : 0;
            }
        }
        return size;
    }

    /** The bytes of an ELF file's symbol tables and their names. */
    public static long sizeOfSymbols(ObjectFile file) {
        long size = 0;
        for (String name : List.of(".symtab", ".strtab", ".dynsym", ".dynstr")) {
            Section section = file.section(name);
            size += section == null
                    ? 0
                    : Unsigned.min(section.size(), file.source().size());
        }
        return size;
    }

    private void run() throws IOException {
        if (totalSize >= WORTH_THREADS) {
            Collections.sort(jobs);
            Parallel.forEach(jobs.size(), job -> jobs.get(job).work().run());
            return;
        }
        for (Job job : jobs) {
            job.work().run();
        }
    }

    /** An unlinked file has a section for each type unit. They are joined, as a linker would join them. */
    private void plan(DebugSection kind, String suffix) throws IOException {
        List<Section> parts = new ArrayList<>();
        List<Compression> compressions = new ArrayList<>();
        long size = 0;
        long storedSize = 0;
        for (Section section : file.sections()) {
            if (kind.isNamed(section.name(), suffix) && section.hasBytes()) {
                Compression compression = Compression.of(file, section);
                parts.add(section);
                compressions.add(compression);
                size += compression.size();
                storedSize += section.size();
                ObjectFile.requireInside(file.source(), "the sections named " + section.name(), 0, storedSize);
            }
        }
        if (parts.isEmpty()) {
            return;
        }
        Storage storage = memory.allocate(size);
        loaded.put(kind, storage);
        totalSize += size;
        long offset = 0;
        for (int i = 0; i < parts.size(); i++) {
            Storage bytes = storage.slice(offset, compressions.get(i).size());
            pieces.put(parts.get(i).index(), new Piece(bytes, offset));
            planFilling(parts.get(i), compressions.get(i), bytes);
            offset += bytes.size();
        }
        if (size > storedSize) {
            // One stream cannot be split between threads, but a second thread can take its page faults.
            jobs.add(new Job(size, () -> memory.populate(storage)));
        }
    }

    private void planFilling(Section section, Compression compression, Storage target) {
        if (compression.method() == Compression.Method.NONE) {
            planReading(section.offset(), target);
            return;
        }
        ByteSource packed = compression.packed(file, section);
        jobs.add(new Job(packed.size() + target.size(), () -> {
            try {
                if (compression.method() == Compression.Method.ZLIB) {
                    memory.inflate(packed, target);
                } else {
                    InflatedSource.inflate(ZstdInflation.startOf(packed), target);
                }
            } catch (FormatException e) {
                throw new FormatException("cannot inflate " + section.name() + ": " + e.problem());
            }
        }));
    }

    private void planReading(long fileOffset, Storage target) {
        for (long done = 0; done < target.size(); done += BYTES_PER_READ) {
            long position = fileOffset + done;
            Storage part = target.slice(done, Math.min(BYTES_PER_READ, target.size() - done));
            jobs.add(new Job(part.size(), () -> part.fillFrom(file.source(), position)));
        }
    }
}
