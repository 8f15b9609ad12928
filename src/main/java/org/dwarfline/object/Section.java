package org.dwarfline.object;

/** An ELF section header. */
public record Section(String name, long type, long flags, long address, long offset, long size, long link) {
    static final int SYMTAB = 2;
    static final int NOBITS = 8;
    static final int DYNSYM = 11;
    static final int SYMTAB_SHNDX = 18;

    private static final int ALLOC = 2;
    private static final int EXECINSTR = 4;
    private static final int COMPRESSED = 0x800;

    /** True also in a separate debug file, where the code's bytes are left out. */
    boolean isCode() {
        return (flags & (ALLOC | EXECINSTR)) == (ALLOC | EXECINSTR);
    }

    boolean isCompressed() {
        return (flags & COMPRESSED) != 0;
    }

    boolean hasBytes() {
        return type != NOBITS && size != 0;
    }
}
