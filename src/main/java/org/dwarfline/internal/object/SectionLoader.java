package org.dwarfline.internal.object;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.function.FailableRunnable;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.Memory;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.io.Zstd;
import org.dwarfline.internal.object.ObjectFile.Piece;
import org.jspecify.annotations.Nullable;

/** Reads, inflates and relocates DWARF sections in private memory, in parallel. */
public final class SectionLoader {
    /** The suffix of the sections in a split DWARF file. */
    public static final String SPLIT = ".dwo";

    private static final long BYTES_PER_READ = 8 << 20;
    /** Less than this is done sooner than a thread starts. */
    private static final long WORTH_THREADS = 1 << 20;

    private final ObjectFile file;
    private final Memory memory;
    private final List<FailableRunnable<IOException>> reads = new ArrayList<>();
    private final List<FailableRunnable<IOException>> inflations = new ArrayList<>();
    private final List<Storage> packedSections = new ArrayList<>();
    private final Map<DebugSection, Storage> loaded = new EnumMap<>(DebugSection.class);
    private final Map<Integer, Piece> pieces = new HashMap<>();
    private long totalSize;

    private SectionLoader(ObjectFile file, Memory memory) {
        this.file = file;
        this.memory = memory;
    }

    /**
     * Jobs start in the order of {@link DebugSection}, so the longest, inflating .debug_info, starts first.
     *
     * @param suffix {@link #SPLIT}, or empty
     */
    public static DebugSections load(ObjectFile file, Set<DebugSection> wanted, String suffix, Memory memory)
            throws IOException {
        SectionLoader loader = new SectionLoader(file, memory);
        DebugSections sections = new DebugSections(loader.loaded, file.order());
        try {
            for (DebugSection kind : wanted) {
                loader.plan(kind, suffix);
            }
            loader.run(loader.reads);
            loader.run(loader.inflations);
            file.relocate(loader.pieces);
            file.source().requireUnchanged();
            return sections;
        } catch (IOException | RuntimeException | Error e) {
            sections.close();
            throw e;
        } finally {
            loader.packedSections.forEach(Storage::close);
        }
    }

    /** The same, with only the heads of units that stay on disk, if there are any. It takes ownership of those. */
    public static DebugSections loadAround(
            @Nullable UnitsOnDisk onDisk, ObjectFile file, Set<DebugSection> wanted, Memory memory) throws IOException {
        if (onDisk == null) {
            return load(file, wanted, "", memory);
        }
        Set<DebugSection> others = EnumSet.copyOf(wanted);
        others.remove(DebugSection.INFO);
        DebugSections sections = null;
        try {
            sections = load(file, others, "", memory);
            sections.leaveOnDisk(onDisk, onDisk.takeHeads(memory));
            return sections;
        } catch (IOException | RuntimeException | Error e) {
            onDisk.close();
            if (sections != null) {
                sections.close();
            }
            throw e;
        }
    }

    private void run(List<FailableRunnable<IOException>> jobs) throws IOException {
        if (totalSize >= WORTH_THREADS) {
            Parallel.forEach(jobs.size(), job -> jobs.get(job).run());
            return;
        }
        for (FailableRunnable<IOException> job : jobs) {
            job.run();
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
            inflations.add(() -> memory.populate(storage));
        }
    }

    private void planFilling(Section section, Compression compression, Storage target) throws IOException {
        if (compression.method() == Compression.Method.NONE) {
            planReading(section.offset(), target);
            return;
        }
        Storage packed = memory.allocate(section.size() - compression.headerSize());
        packedSections.add(packed);
        planReading(section.offset() + compression.headerSize(), packed);
        inflations.add(() -> {
            try {
                if (compression.method() == Compression.Method.ZLIB) {
                    memory.inflate(packed, target);
                } else {
                    Zstd.inflate(packed, target);
                }
            } catch (FormatException e) {
                throw new FormatException("cannot inflate " + section.name() + ": " + e.problem());
            }
        });
    }

    private void planReading(long fileOffset, Storage target) {
        for (long done = 0; done < target.size(); done += BYTES_PER_READ) {
            long position = fileOffset + done;
            Storage part = target.slice(done, Math.min(BYTES_PER_READ, target.size() - done));
            reads.add(() -> part.fillFrom(file.source(), position));
        }
    }
}
