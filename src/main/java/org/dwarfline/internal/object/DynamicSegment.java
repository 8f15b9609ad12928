package org.dwarfline.internal.object;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;

/** The tables that the loader finds through PT_DYNAMIC, which stand in for the sections of a file that has none. */
final class DynamicSegment {
    private static final long DT_HASH = 4;
    private static final long DT_STRTAB = 5;
    private static final long DT_SYMTAB = 6;
    private static final long DT_RELA = 7;
    private static final long DT_RELASZ = 8;
    private static final long DT_STRSZ = 10;
    private static final long DT_GNU_HASH = 0x6ffffef5;
    private static final long DT_MIPS_SYMTABNO = 0x70000011;
    private static final int MAX_SIZE = 1 << 20;
    private static final int MAX_CHAIN_SIZE = 1 << 20;

    private final ElfFile file;
    private final LoadedImage image;
    private final Map<Long, Long> values = new HashMap<>();

    DynamicSegment(ElfFile file, Segment segment) throws IOException {
        this.file = file;
        image = new LoadedImage(file);
        int word = file.addressSize();
        ByteReader entries =
                file.read("the dynamic segment", segment.offset(), Unsigned.min(segment.fileSize(), MAX_SIZE));
        while (entries.remaining() >= 2 * word && !values.containsKey(0L)) {
            values.put(entries.unsigned(word), entries.unsigned(word));
        }
    }

    /** A damaged table gives none, and the file's addresses and build id stay of use. */
    static List<SymbolSource> readSymbols(ElfFile file, Segment segment) throws IOException {
        try {
            DynamicSegment dynamic = new DynamicSegment(file, segment);
            long size = dynamic.symbolCount() * (8 + 2L * file.addressSize());
            Section table = dynamic.section("DT_SYMTAB", Section.DYNSYM, DT_SYMTAB, size);
            Section names = dynamic.section("DT_STRTAB", Section.PROGBITS, DT_STRTAB, dynamic.value(DT_STRSZ));
            return List.of(new ElfSymbols(file, table, names, file));
        } catch (FormatException _) {
            return List.of();
        }
    }

    List<Section> relocations() throws FormatException {
        return value(DT_RELASZ) == 0 ? List.of() : List.of(section("DT_RELA", Section.RELA, DT_RELA, value(DT_RELASZ)));
    }

    private long value(long tag) {
        return values.getOrDefault(tag, 0L);
    }

    private Section section(String name, int type, long tag, long size) throws FormatException {
        if (!values.containsKey(tag)) {
            throw new FormatException("the dynamic segment has no " + name);
        }
        return new Section(
                0, name, type, Section.ALLOC, value(tag), image.offsetOf(name, value(tag), size), size, 0, 0);
    }

    /** Only the hash tables tell it. */
    private long symbolCount() throws IOException {
        if (values.containsKey(DT_HASH)) {
            int entrySize = file.machine() == ElfMachine.S390 ? file.addressSize() : 4;
            return image.read("DT_HASH", value(DT_HASH) + entrySize, entrySize).unsigned(entrySize);
        }
        if (values.containsKey(DT_GNU_HASH)) {
            return countInGnuHash(value(DT_GNU_HASH));
        }
        return file.machine() == ElfMachine.MIPS ? value(DT_MIPS_SYMTABNO) : 0;
    }

    /** The last symbol ends the chain that starts last. */
    private long countInGnuHash(long address) throws IOException {
        ByteReader header = image.read("DT_GNU_HASH", address, 12);
        long bucketCount = header.u32();
        long firstHashed = header.u32();
        long bucketsAddress = address + 16 + header.u32() * file.addressSize();
        long last = 0;
        for (ByteReader buckets = image.read("DT_GNU_HASH", bucketsAddress, 4 * bucketCount);
                buckets.remaining() > 0; ) {
            last = Math.max(last, buckets.u32());
        }
        if (last < firstHashed) {
            return firstHashed;
        }
        long chainAddress = bucketsAddress + 4 * (bucketCount + last - firstHashed);
        ByteReader chain =
                image.read("DT_GNU_HASH", chainAddress, Unsigned.min(image.available(chainAddress), MAX_CHAIN_SIZE));
        while ((chain.u32() & 1) == 0) {
            last++;
        }
        return last + 1;
    }
}
