package org.dwarfline.object;

import java.io.IOException;
import java.util.List;
import org.dwarfline.bytes.ByteReader;
import org.dwarfline.bytes.FormatException;
import org.dwarfline.support.Unsigned;
import org.jspecify.annotations.Nullable;

/** The bytes of an ELF symbol table, and which of its entries name code. */
public final class ElfSymbols {
    private static final int STT_NOTYPE = 0;
    private static final int STT_OBJECT = 1;
    private static final int STT_FUNC = 2;
    private static final int STT_FILE = 4;
    private static final int STT_GNU_IFUNC = 10;
    private static final int SHN_LORESERVE = 0xff00;

    /**
     * One entry that names code.
     *
     * @param limit how far it may reach if it has no size
     * @param name an offset into the names
     * @param file the offset of its source file's name, or 0
     */
    record Entry(long start, long size, long limit, long name, long file, boolean isData) {}

    private final ByteReader table;
    private final ByteReader names;
    private final @Nullable ByteReader wideIndexes;
    private final List<Section> sections;
    private final int addressSize;
    private final boolean exportsOnly;
    private final boolean marksInstructionSet;
    private final boolean linkedByGold;
    /** In 64-bit PowerPC's first ABI a function symbol points into this section, which points at the code. */
    private final @Nullable Section descriptorSection;

    private final @Nullable ByteReader descriptors;

    /** Reads .symtab, else .dynsym; null if there is neither. */
    public static @Nullable ElfSymbols read(ElfFile file) throws IOException {
        Section section = file.sectionOfType(Section.SYMTAB);
        section = section != null ? section : file.sectionOfType(Section.DYNSYM);
        return section == null ? null : new ElfSymbols(file, section);
    }

    private ElfSymbols(ElfFile file, Section section) throws IOException {
        sections = file.sections();
        if (section.link() >= sections.size()) {
            throw new FormatException(section.name() + " takes its names from a section that does not exist");
        }
        table = file.read(section);
        names = file.read(sections.get((int) section.link()));
        Section indexes = file.sectionOfType(Section.SYMTAB_SHNDX);
        wideIndexes = indexes == null ? null : file.read(indexes);
        addressSize = file.addressSize();
        exportsOnly = section.type() == Section.DYNSYM;
        marksInstructionSet = file.machine() == ElfFile.EM_ARM || file.machine() == ElfFile.EM_MIPS;
        linkedByGold = file.section(".note.gnu.gold-version") != null;
        descriptorSection = file.machine() == ElfFile.EM_PPC64 ? file.section(".opd") : null;
        descriptors = descriptorSection == null ? null : file.read(descriptorSection);
    }

    /** Adds the entries that name code, in the table's order. One thread calls this, once. */
    void collect(List<Entry> entries) throws FormatException {
        int entrySize = addressSize == 8 ? 24 : 16;
        int count = table.remaining() / entrySize;
        int lastFile = linkedByGold ? lastFileEntry(count, entrySize) : count;
        long file = 0;
        for (int index = 0; index < count; index++) {
            table.seek((long) index * entrySize);
            file = collectOne(index, index < lastFile ? file : 0, entries);
        }
    }

    /** gold puts the symbols that it made local after the last file's own, with nothing between them. */
    private int lastFileEntry(int count, int entrySize) {
        int index = count - 1;
        while (index > 0 && (table.peek((long) index * entrySize + (addressSize == 8 ? 4 : 12)) & 15) != STT_FILE) {
            index--;
        }
        return index;
    }

    /** Returns the file that the next entry belongs to. */
    private long collectOne(int index, long file, List<Entry> entries) throws FormatException {
        long name = table.u32();
        long start = addressSize == 4 ? table.u32() : 0;
        long size = addressSize == 4 ? table.u32() : 0;
        int info = table.u8();
        int visibility = table.u8() & 3;
        long sectionIndex = sectionIndex(index, table.u16());
        if (addressSize == 8) {
            start = table.unsigned(8);
            size = table.unsigned(8);
        }
        int type = info & 15;
        if (type == STT_FILE) {
            return names.peek(name) == 0 ? 0 : name;
        }
        boolean isFunction = type == STT_FUNC || type == STT_GNU_IFUNC;
        if (sectionIndex >= sections.size() || !(isFunction || type == STT_NOTYPE || type == STT_OBJECT)) {
            return file;
        }
        Section section = sections.get((int) sectionIndex);
        if (isFunction && marksInstructionSet) {
            start &= ~1L;
        }
        long limit = exportsOnly ? start + 1 : section.address() + section.size();
        if (isFunction && descriptors != null && section.equals(descriptorSection)) {
            descriptors.seek(start - section.address());
            start = descriptors.unsigned(8);
            limit = start + 1;
        } else if (!section.isCode() || !Unsigned.less(start - section.address(), section.size())) {
            return file;
        }
        if (!isAssemblerMark(name)) {
            boolean isOwnLocal = info >> 4 == 0 && visibility == 0;
            entries.add(new Entry(start, size, limit, name, isOwnLocal ? file : 0, type == STT_OBJECT));
        }
        return file;
    }

    /** The entry's section; 0, which holds no code, for the reserved ones. */
    private long sectionIndex(int index, int stated) throws FormatException {
        if (stated == ElfFile.SHN_XINDEX && wideIndexes != null) {
            wideIndexes.seek(4L * index);
            return wideIndexes.u32();
        }
        return stated < SHN_LORESERVE ? stated : 0;
    }

    /** No name, a local label, or a mapping symbol: $a, $d or $t with an optional ".suffix", or $x with any. */
    private boolean isAssemblerMark(long name) {
        int first = names.peek(name);
        int second = names.peek(name + 1);
        if (first == '$') {
            int third = names.peek(name + 2);
            return second == 'x' || ((second == 'a' || second == 'd' || second == 't') && (third == 0 || third == '.'));
        }
        return first == 0 || (first == '.' && second == 'L');
    }

    byte[] string(long offset) throws FormatException {
        return names.stringAt(offset);
    }
}
