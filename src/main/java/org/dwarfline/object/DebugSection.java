package org.dwarfline.object;

import java.util.Locale;

/** The DWARF sections that entries and line programs are made of, or refer to. */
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
    MACRO;

    private final String elfName = ".debug_" + name().toLowerCase(Locale.ROOT);

    public String elfName() {
        return elfName;
    }
}
