package org.dwarfline.internal.line;

import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;

/** Tells from a table of .debug_abbrev whether a unit can be read without the others. */
public final class Abbreviations {
    private static final int FIRST_WINDOW = 1 << 13;

    private Abbreviations() {}

    /** False also if the table is damaged. */
    public static boolean referOnlyWithinUnit(DebugSections sections, long table) {
        for (long window = FIRST_WINDOW; window <= DebugSections.MAX_STRING_LENGTH; window *= 4) {
            try {
                return referOnlyWithinUnit(sections.windowUpTo(DebugSection.ABBREV, table, window));
            } catch (FormatException e) {
                // A table does not state its length.
            }
        }
        return false;
    }

    private static boolean referOnlyWithinUnit(ByteReader table) throws FormatException {
        while (table.uleb() != 0) {
            table.uleb(); // the tag
            table.u8(); // whether it has children
            for (long name = table.uleb(), form = table.uleb();
                    name != 0 || form != 0;
                    name = table.uleb(), form = table.uleb()) {
                if (form == Forms.IMPLICIT_CONST) {
                    table.sleb();
                } else if (Forms.mayLeaveUnit((int) form)) {
                    return false;
                }
            }
        }
        return true;
    }
}
