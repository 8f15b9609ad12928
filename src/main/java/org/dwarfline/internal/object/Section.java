package org.dwarfline.internal.object;

import org.dwarfline.internal.collect.Unsigned;

/**
 * A section, in ELF's terms whatever the file's format.
 *
 * @param address for a file that is not {@linkplain ObjectFile#isLinked linked}, the one that dwarfline gave it
 */
public record Section(
        int index, String name, long type, long flags, long address, long offset, long size, long link, long info) {
    static final int PROGBITS = 1;
    static final int SYMTAB = 2;
    static final int RELA = 4;
    static final int NOTE = 7;
    static final int NOBITS = 8;
    static final int REL = 9;
    static final int DYNSYM = 11;
    static final int SYMTAB_SHNDX = 18;

    static final int ALLOC = 2;
    static final int EXECINSTR = 4;
    private static final int COMPRESSED = 0x800;

    /** A section of another format. */
    public static Section of(int index, String name, boolean isCode, long address, long offset, long size) {
        return new Section(index, name, PROGBITS, isCode ? ALLOC | EXECINSTR : 0, address, offset, size, 0, 0);
    }

    Section at(long newAddress) {
        return new Section(index, name, type, flags, newAddress, offset, size, link, info);
    }

    /** True also in a separate debug file, where the code's bytes are left out. */
    public boolean isCode() {
        return (flags & (ALLOC | EXECINSTR)) == (ALLOC | EXECINSTR);
    }

    public boolean holds(long sectionOffset) {
        return Unsigned.less(sectionOffset, size);
    }

    public boolean holdsCode(long sectionOffset) {
        return isCode() && holds(sectionOffset);
    }

    boolean isLoaded() {
        return (flags & ALLOC) != 0;
    }

    boolean isCompressed() {
        return (flags & COMPRESSED) != 0;
    }

    boolean hasBytes() {
        return type != NOBITS && size != 0;
    }
}
