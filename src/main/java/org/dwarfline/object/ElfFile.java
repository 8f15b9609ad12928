package org.dwarfline.object;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.bytes.ByteReader;
import org.dwarfline.bytes.ByteSource;
import org.dwarfline.bytes.FormatException;
import org.dwarfline.support.Unsigned;
import org.jspecify.annotations.Nullable;

/** The headers of an ELF file of either class and byte order. */
public final class ElfFile {
    static final int EM_MIPS = 8;
    static final int EM_PPC64 = 21;
    static final int EM_ARM = 40;
    static final int SHN_XINDEX = 0xffff;

    private static final int IDENT_SIZE = 16;
    private static final long MAGIC = 0x7f454c46;
    private static final int ET_REL = 1;
    private static final int ET_CORE = 4;
    private static final int PT_LOAD = 1;
    private static final int PF_X = 1;
    private static final int LARGEST_TABLE = 1 << 30;

    private final ByteSource source;
    private final ByteOrder order;
    private final int addressSize;
    private final int machine;
    private final List<Segment> segments;
    private final List<Section> sections;

    public ElfFile(ByteSource source) throws IOException {
        this.source = source;
        ByteReader ident = identification(source);
        int elfClass = ident.u8();
        int encoding = ident.u8();
        if (elfClass < 1 || elfClass > 2 || encoding < 1 || encoding > 2) {
            throw new FormatException("damaged ELF header: class " + elfClass + ", byte order " + encoding);
        }
        addressSize = 4 * elfClass;
        order = encoding == 1 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;

        ByteReader header = read("the ELF header", IDENT_SIZE, 24 + 3L * addressSize);
        requireLinked(header.u16());
        machine = header.u16();
        header.skip(4L + addressSize);
        long segmentTable = header.unsigned(addressSize);
        long sectionTable = header.unsigned(addressSize);
        header.skip(6);
        int segmentSize = header.u16();
        int segmentCount = header.u16();
        int sectionSize = header.u16();
        int sectionCount = header.u16();
        int namesIndex = header.u16();
        segments = readSegments(segmentTable, segmentSize, segmentCount);
        sections = sectionTable == 0 ? List.of() : readSections(sectionTable, sectionSize, sectionCount, namesIndex);
    }

    private static ByteReader identification(ByteSource source) throws IOException {
        if (source.size() == 0) {
            throw new FormatException("the file is empty");
        }
        ByteBuffer start = ByteBuffer.allocate(IDENT_SIZE).limit((int) Math.min(IDENT_SIZE, source.size()));
        source.read(0, start);
        ByteReader ident = new ByteReader(start.array(), ByteOrder.BIG_ENDIAN, "the ELF header", 0);
        if (ident.u32() != MAGIC) {
            throw new FormatException("file format not recognized: not an ELF file");
        }
        if (source.size() < IDENT_SIZE) {
            throw new FormatException("the file is truncated: it ends inside the ELF header");
        }
        return ident;
    }

    private static void requireLinked(int type) throws FormatException {
        if (type == ET_REL) {
            throw new FormatException("relocatable objects are not supported; give the linked file");
        }
        if (type == ET_CORE) {
            throw new FormatException("this is a core dump; give the program or library itself");
        }
    }

    private List<Segment> readSegments(long offset, int entrySize, int count) throws IOException {
        ByteReader table = read("the program headers", offset, (long) entrySize * count);
        List<Segment> loaded = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            table.seek((long) i * entrySize);
            long type = table.u32();
            long wideFlags = addressSize == 8 ? table.u32() : 0;
            long fileOffset = table.unsigned(addressSize);
            long address = table.unsigned(addressSize);
            table.skip(addressSize);
            long fileSize = table.unsigned(addressSize);
            long memorySize = table.unsigned(addressSize);
            long flags = addressSize == 8 ? wideFlags : table.u32();
            if (type == PT_LOAD) {
                loaded.add(new Segment(fileOffset, fileSize, address, memorySize, (flags & PF_X) != 0));
            }
        }
        return List.copyOf(loaded);
    }

    private List<Section> readSections(long offset, int entrySize, int statedCount, int statedNamesIndex)
            throws IOException {
        // Numbers that do not fit the ELF header are kept in the first section header.
        Section first = readSection(read("the section headers", offset, entrySize), null);
        long count = statedCount == 0 ? first.size() & 0xffffffffL : statedCount;
        long namesIndex = statedNamesIndex == SHN_XINDEX ? first.link() : statedNamesIndex;
        ByteReader table = read("the section headers", offset, count * entrySize);
        ByteReader names = null;
        if (namesIndex != 0) {
            table.seek(namesIndex * entrySize);
            Section section = readSection(table, null);
            names = read("the section names", section.offset(), section.size());
        }
        List<Section> all = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            table.seek(i * entrySize);
            all.add(readSection(table, names));
        }
        return List.copyOf(all);
    }

    private Section readSection(ByteReader table, @Nullable ByteReader names) throws FormatException {
        long name = table.u32();
        return new Section(
                names == null ? "" : new String(names.stringAt(name), StandardCharsets.UTF_8),
                table.u32(),
                table.unsigned(addressSize),
                table.unsigned(addressSize),
                table.unsigned(addressSize),
                table.unsigned(addressSize),
                table.u32());
    }

    /** A part of the file, on the heap. */
    ByteReader read(String what, long offset, long size) throws IOException {
        requireInside(what, offset, size);
        if (size > LARGEST_TABLE) {
            throw new FormatException(what + ": " + size + " bytes exceed the limit of " + LARGEST_TABLE);
        }
        byte[] bytes = new byte[(int) size];
        source.read(offset, ByteBuffer.wrap(bytes));
        return new ByteReader(bytes, order, what, 0);
    }

    ByteReader read(Section section) throws IOException {
        return read(section.name(), section.offset(), section.hasBytes() ? section.size() : 0);
    }

    void requireInside(String what, long offset, long size) throws FormatException {
        if (size != 0 && !Unsigned.fits(offset, size, source.size())) {
            throw new FormatException("the file is truncated: it ends at byte " + source.size() + ", before the end of "
                    + what + " at byte " + Long.toUnsignedString(offset + size));
        }
    }

    /** The first section of that name that has bytes in this file. */
    @Nullable
    Section section(String name) {
        for (Section section : sections) {
            if (section.name().equals(name) && section.hasBytes()) {
                return section;
            }
        }
        return null;
    }

    @Nullable
    Section sectionOfType(int type) {
        for (Section section : sections) {
            if (section.type() == type) {
                return section;
            }
        }
        return null;
    }

    ByteSource source() {
        return source;
    }

    List<Section> sections() {
        return sections;
    }

    int machine() {
        return machine;
    }

    public List<Segment> segments() {
        return segments;
    }

    public ByteOrder order() {
        return order;
    }

    /** 4 or 8 bytes. */
    public int addressSize() {
        return addressSize;
    }
}
