package org.dwarfline.internal.object;

import java.util.Locale;

/** The DWARF sections that entries and line programs are made of or refer to, and that of call frames. */
public enum DebugSection {
    INFO,
    TYPES,
    ABBREV,
    STR,
    STR_OFFSETS,
    ADDR,
    RANGES,
    RNGLISTS,
    LINE,
    LINE_STR,
    LOC,
    LOCLISTS,
    MACINFO,
    MACRO,
    ARANGES,
    CU_INDEX,
    FRAME;

    private final String elfName = ".debug_" + name().toLowerCase(Locale.ROOT);

    public String elfName() {
        return elfName;
    }

    /** Whether a section is of this kind. Before ELF had a flag for compression, it was told by a "z" in the name. */
    boolean isNamed(String name, String suffix) {
        String ownSuffix = this == CU_INDEX ? "" : suffix;
        int start = name.startsWith(".zdebug_") ? 2 : 1;
        return name.length() == start - 1 + elfName.length() + ownSuffix.length()
                && name.regionMatches(start, elfName, 1, elfName.length() - 1)
                && name.endsWith(ownSuffix);
    }
}
