package org.dwarfline.internal.object;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** The bytes of an ELF symbol table, and the fields of the entry that was read last. */
final class ElfSymbolCursor {
    static final int STT_NOTYPE = 0;
    static final int STT_OBJECT = 1;
    static final int STT_FUNC = 2;
    static final int STT_FILE = 4;
    static final int STT_GNU_IFUNC = 10;

    private static final int SHN_LORESERVE = 0xff00;
    private static final int MAX_SEGMENTS = 64;

    final ByteReader names;
    final int count;

    long name;
    long value;
    long size;
    int type;
    /** Local in its source, and not made so by the linker. */
    boolean isOwnLocal;
    /** Null if it is undefined, absolute or common. */
    @Nullable
    Section section;

    private final ByteReader table;
    private final @Nullable ByteReader wideIndexes;
    private final List<Section> sections;
    private final boolean hasSections;
    private final boolean wide;
    private final boolean marksInstructionSet;

    ElfSymbolCursor(ElfFile file, Section symbols) throws IOException {
        this(file, symbols, file.linkOf(symbols));
    }

    ElfSymbolCursor(ElfFile file, Section symbols, Section strings) throws IOException {
        hasSections = !file.sections().isEmpty();
        sections = hasSections ? file.sections() : new LoadedImage(file).segmentsAsSections();
        table = file.read(symbols);
        names = file.read(strings);
        Section indexes = file.sectionOfType(Section.SYMTAB_SHNDX);
        wideIndexes = indexes == null || indexes.link() != symbols.index() ? null : file.read(indexes);
        wide = file.addressSize() == 8;
        count = table.remaining() / entrySize();
        marksInstructionSet = file.machine() == ElfMachine.ARM || file.machine() == ElfMachine.MIPS;
    }

    private int entrySize() {
        return wide ? 24 : 16;
    }

    void read(long index) throws FormatException {
        table.seek(index * entrySize());
        name = table.u32();
        if (!wide) {
            value = table.u32();
            size = table.u32();
        }
        int info = table.u8();
        isOwnLocal = ((info >> 4) | (table.u8() & 3)) == 0;
        type = info & 15;
        long sectionIndex = table.u16();
        if (wide) {
            value = table.unsigned(8);
            size = table.unsigned(8);
        }
        if (sectionIndex == ElfFile.SHN_XINDEX && wideIndexes != null) {
            wideIndexes.seek(4 * index);
            sectionIndex = wideIndexes.u32();
        } else if (sectionIndex >= SHN_LORESERVE) {
            sectionIndex = 0;
        }
        if (hasSections) {
            section = sectionIndex == 0 || sectionIndex >= sections.size() ? null : sections.get((int) sectionIndex);
        } else {
            section = sectionIndex == 0 ? null : segmentHolding(value);
        }
        if (marksInstructionSet && isFunction()) {
            value &= ~1L;
        }
    }

    /** Zero fill counts as part of the segment before it. */
    private @Nullable Section segmentHolding(long address) {
        Section holder = null;
        for (int i = 0; i < Math.min(sections.size(), MAX_SEGMENTS); i++) {
            holder = Unsigned.less(address, sections.get(i).address()) ? holder : sections.get(i);
        }
        return holder;
    }

    boolean isFunction() {
        return type == STT_FUNC || type == STT_GNU_IFUNC;
    }
}
