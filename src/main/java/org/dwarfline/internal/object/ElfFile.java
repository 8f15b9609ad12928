package org.dwarfline.internal.object;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** An ELF file of either class and byte order. */
final class ElfFile extends ObjectFile {
    static final int SHN_XINDEX = 0xffff;

    private static final int IDENT_SIZE = 16;
    private static final int ET_REL = 1;
    private static final int ET_EXEC = 2;
    private static final int ET_CORE = 4;
    private static final int PT_LOAD = 1;
    private static final int PT_DYNAMIC = 2;
    private static final int PT_NOTE = 4;
    private static final int PF_X = 1;
    private static final int NT_GNU_BUILD_ID = 3;
    private static final int MAX_NOTES_SIZE = 1 << 16;
    /** Not 0, where a relocation against an undefined symbol lands. */
    private static final long FIRST_PLACE = 0x10000;

    private static final long FIRST_SHORT_PLACE = 0x10;

    private final int machine;
    private final boolean linked;
    private final boolean fixed;
    /** Kept only if there are no sections. */
    private @Nullable Segment dynamic;

    static ElfFile open(ByteSource source) throws IOException {
        ByteReader ident = read(source, ByteOrder.BIG_ENDIAN, "the ELF header", 0, IDENT_SIZE);
        int elfClass = ident.peek(4);
        int encoding = ident.peek(5);
        if (elfClass < 1 || elfClass > 2 || encoding < 1 || encoding > 2) {
            throw new FormatException("damaged ELF header: class " + elfClass + ", byte order " + encoding);
        }
        return new ElfFile(source, encoding == 1 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN, 4 * elfClass);
    }

    private ElfFile(ByteSource source, ByteOrder order, int addressSize) throws IOException {
        super(source, order, addressSize);
        ByteReader header = read("the ELF header", IDENT_SIZE, 24 + 3L * addressSize);
        int type = header.u16();
        if (type == ET_CORE) {
            throw new FormatException("this is a core dump; give the program or library itself");
        }
        machine = header.u16();
        // These GPUs' files call themselves executables, but only the driver gives their code addresses.
        linked = type != ET_REL && machine != ElfMachine.CUDA && machine != ElfMachine.INTEL_GT;
        fixed = linked && type == ET_EXEC;
        header.skip(4L + addressSize);
        long segmentTable = header.unsigned(addressSize);
        long sectionTable = header.unsigned(addressSize);
        header.skip(6);
        int segmentSize = header.u16();
        int segmentCount = header.u16();
        int sectionSize = header.u16();
        int sectionCount = header.u16();
        int namesIndex = header.u16();
        if (sectionTable != 0) {
            readSections(sectionTable, sectionSize, sectionCount, namesIndex);
        }
        if (linked) {
            readSegments(segmentTable, segmentSize, segmentCount);
        } else {
            if (type == ET_REL) {
                keepStatedAddresses();
            }
            placeSections();
        }
    }

    private void readSegments(long offset, int entrySize, int count) throws IOException {
        int word = addressSize();
        ByteReader table = read("the program headers", offset, (long) entrySize * count);
        for (int i = 0; i < count; i++) {
            table.seek((long) i * entrySize);
            long type = table.u32();
            long wideFlags = word == 8 ? table.u32() : 0;
            long fileOffset = table.unsigned(word);
            long address = table.unsigned(word);
            table.skip(word);
            long fileSize = table.unsigned(word);
            long memorySize = table.unsigned(word);
            long flags = word == 8 ? wideFlags : table.u32();
            if (type == PT_LOAD) {
                segments.add(new Segment(fileOffset, fileSize, address, memorySize, (flags & PF_X) != 0));
            } else if (type == PT_DYNAMIC && sections.isEmpty()) {
                dynamic = new Segment(fileOffset, fileSize, address, memorySize, false);
            } else if (type == PT_NOTE && sections.isEmpty()) {
                findBuildId(fileOffset, fileSize);
            }
        }
    }

    private void readSections(long offset, int entrySize, int statedCount, int statedNamesIndex) throws IOException {
        // Numbers that do not fit the ELF header are kept in the first section header.
        Section first = readSection(0, read("the section headers", offset, entrySize), null);
        long count = statedCount == 0 ? first.size() & 0xffffffffL : statedCount;
        long namesIndex = statedNamesIndex == SHN_XINDEX ? first.link() : statedNamesIndex;
        ByteReader table = read("the section headers", offset, count * entrySize);
        ByteReader names = null;
        if (namesIndex != 0) {
            table.seek(namesIndex * entrySize);
            Section section = readSection(0, table, null);
            names = read("the section names", section.offset(), section.size());
        }
        for (int index = 0; index < count; index++) {
            table.seek((long) index * entrySize);
            Section section = readSection(index, table, names);
            sections.add(section);
            if (section.type() == Section.NOTE) {
                findBuildId(section.offset(), section.size());
            }
        }
    }

    private Section readSection(int index, ByteReader table, @Nullable ByteReader names) throws FormatException {
        long name = table.u32();
        return new Section(
                index,
                names == null ? "" : new String(names.stringAt(name), StandardCharsets.UTF_8),
                table.u32(),
                table.unsigned(addressSize()),
                table.unsigned(addressSize()),
                table.unsigned(addressSize()),
                table.unsigned(addressSize()),
                table.u32(),
                table.u32());
    }

    private void findBuildId(long offset, long size) throws IOException {
        if (buildId() != null || size > MAX_NOTES_SIZE) {
            return;
        }
        try {
            for (ByteReader notes = read("the notes", offset, size); notes.remaining() > 0 && buildId() == null; ) {
                long ownerSize = notes.u32();
                long contentSize = notes.u32();
                boolean isId = notes.u32() == NT_GNU_BUILD_ID && ownerSize == 4 && contentSize > 0;
                if (isId && notes.hex(4).equals("474e5500")) { // "GNU"
                    readBuildId(notes, offset, contentSize);
                } else {
                    notes.skip((isId ? 0 : (ownerSize + 3) & ~3) + ((contentSize + 3) & ~3));
                }
            }
        } catch (FormatException e) {
            // Vendors' notes do not all follow the format, and none of those is a build id.
        }
    }

    /** Some kernels' linker scripts give a module's code an address, which nm then adds to its symbols. */
    private void keepStatedAddresses() {
        boolean isAnyStated = false;
        for (Section section : sections) {
            statedAddresses.add(section.address());
            isAnyStated |= section.isCode() && section.address() != 0;
        }
        if (!isAnyStated) {
            statedAddresses.clear();
        }
    }

    /** Gives each section addresses of its own, with gaps so that the end of one is not the start of the next. */
    private void placeSections() {
        long next = hasShortAddresses() ? FIRST_SHORT_PLACE : FIRST_PLACE;
        for (Section section : List.copyOf(sections)) {
            sections.set(section.index(), section.at(section.isLoaded() ? next : 0));
            next += section.isLoaded() ? (section.size() + 31) & ~15 : 0;
        }
    }

    @Override
    public String format() {
        return ELF;
    }

    @Override
    public String architecture() {
        return ElfMachine.name(machine, addressSize(), order());
    }

    @Override
    public boolean isLinked() {
        return linked;
    }

    @Override
    boolean isPositionIndependent() {
        return !fixed;
    }

    @Override
    public List<SymbolSource> readSymbols() throws IOException {
        return dynamic == null ? readSymbolsOf(this) : DynamicSegment.readSymbols(this, dynamic);
    }

    List<Section> dynamicRelocations() throws IOException {
        return dynamic != null
                ? new DynamicSegment(this, dynamic).relocations()
                : sections.stream()
                        .filter(section -> section.type() == Section.RELA && section.isLoaded())
                        .toList();
    }

    @Override
    public List<SymbolSource> readSymbolsOf(ObjectFile program) throws IOException {
        List<SymbolSource> tables = new ArrayList<>();
        for (int type : new int[] {Section.DYNSYM, Section.SYMTAB}) {
            Section section = sectionOfType(type);
            if (section != null) {
                tables.add(new ElfSymbols(this, section, linkOf(section), program));
            }
        }
        return tables;
    }

    @Override
    void relocate(Map<Integer, Piece> pieces) throws IOException {
        if (!linked) {
            new ElfRelocator(this, pieces).relocate();
        }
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

    /** The section that another names in its link field. */
    Section linkOf(Section section) throws FormatException {
        if (section.link() >= sections.size()) {
            throw new FormatException(section.name() + " links to a section that does not exist");
        }
        return sections.get((int) section.link());
    }

    /** Whether its DWARF may have only two bytes for an address. */
    boolean hasShortAddresses() {
        return machine == ElfMachine.AVR || machine == ElfMachine.MSP430;
    }

    int machine() {
        return machine;
    }
}
