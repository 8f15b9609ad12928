package org.dwarfline.object;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dwarfline.bytes.ByteReader;
import org.dwarfline.bytes.FormatException;
import org.dwarfline.bytes.Memory;
import org.dwarfline.bytes.Storage;
import org.dwarfline.support.Parallel;
import org.dwarfline.support.Unsigned;

/** Reads and inflates DWARF sections into private memory, in parallel. */
public final class SectionLoader {
    private static final int ELFCOMPRESS_ZLIB = 1;
    private static final int ELFCOMPRESS_ZSTD = 2;
    private static final int DEFLATE_BEST_RATIO = 1032;
    private static final long PIECE = 8 << 20;

    private interface Job {
        void run() throws IOException;
    }

    private final ElfFile file;
    private final Memory memory;
    private final List<Job> reads = new ArrayList<>();
    private final List<Job> inflations = new ArrayList<>();
    private final List<Storage> packedSections = new ArrayList<>();

    private SectionLoader(ElfFile file, Memory memory) {
        this.file = file;
        this.memory = memory;
    }

    /** Jobs start in the order of {@link DebugSection}, so the longest, inflating .debug_info, starts first. */
    public static DebugSections load(ElfFile file, Set<DebugSection> wanted, Memory memory) throws IOException {
        SectionLoader loader = new SectionLoader(file, memory);
        Map<DebugSection, Storage> loaded = new EnumMap<>(DebugSection.class);
        DebugSections sections = new DebugSections(loaded, file.order());
        try {
            for (DebugSection kind : wanted) {
                Section section = file.section(kind.elfName());
                if (section != null) {
                    file.requireInside(section.name(), section.offset(), section.size());
                    loaded.put(
                            kind,
                            section.isCompressed()
                                    ? loader.planInflating(section)
                                    : loader.planReading(section.offset(), section.size()));
                }
            }
            run(loader.reads);
            file.source().requireUnchanged();
            run(loader.inflations);
            return sections;
        } catch (IOException | RuntimeException | Error e) {
            sections.close();
            throw e;
        } finally {
            loader.packedSections.forEach(Storage::close);
        }
    }

    private static void run(List<Job> jobs) throws IOException {
        Parallel.forEach(jobs.size(), job -> jobs.get(job).run());
    }

    /** Whether the file has anything to load, which is known without the native library. */
    public static boolean hasDwarf(ElfFile file) {
        return file.section(DebugSection.INFO.elfName()) != null || file.section(DebugSection.LINE.elfName()) != null;
    }

    private Storage planReading(long fileOffset, long size) throws IOException {
        Storage storage = memory.allocate(size);
        for (long done = 0; done < size; done += PIECE) {
            long offset = done;
            reads.add(() -> read(fileOffset, storage, offset, Math.min(PIECE, size - offset)));
        }
        return storage;
    }

    private Storage planInflating(Section section) throws IOException {
        int word = file.addressSize();
        long headerSize = 3L * word;
        ByteReader header = file.read(section.name(), section.offset(), Math.min(headerSize, section.size()));
        long method = header.u32();
        header.seek(word);
        long size = header.unsigned(word);
        header.skip(word);
        if (method != ELFCOMPRESS_ZLIB) {
            String name = method == ELFCOMPRESS_ZSTD ? "zstd" : "method " + method;
            throw new FormatException(section.name() + " is compressed with " + name + ", which is not supported");
        }
        long packedSize = section.size() - headerSize;
        if (Unsigned.less(packedSize * DEFLATE_BEST_RATIO, size)) {
            throw new FormatException(section.name() + " claims to inflate from " + packedSize + " to "
                    + Long.toUnsignedString(size) + " bytes, which zlib cannot do");
        }
        Storage packed = planReading(section.offset() + headerSize, packedSize);
        packedSections.add(packed);
        Storage storage = memory.allocate(size);
        inflations.add(() -> {
            try {
                memory.inflate(packed, storage);
            } catch (FormatException e) {
                throw new FormatException("cannot inflate " + section.name() + ": " + e.problem());
            }
        });
        // One stream cannot be split between threads, but a second thread can take its page faults.
        inflations.add(() -> memory.populate(storage));
        return storage;
    }

    private void read(long fileOffset, Storage storage, long offset, long length) throws IOException {
        long position = fileOffset + offset;
        for (ByteBuffer view : storage.views(offset, length)) {
            file.source().read(position, view);
            position += view.capacity();
        }
    }
}
