package org.dwarfline.internal.line;

import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.jspecify.annotations.Nullable;

/** What a line program needs from its unit's root entry, read without libdw. */
public final class RootEntry {
    public static final long NO_PROGRAM = -1;

    private static final int AT_STMT_LIST = 0x10;
    private static final int AT_COMP_DIR = 0x1b;
    private static final int AT_STR_OFFSETS_BASE = 0x72;
    private static final int AT_GNU_DWO_ID = 0x2131;
    private static final int FIRST_WINDOW = 512;

    private long lineProgram = NO_PROGRAM;
    private int directoryForm;
    private long directoryValue;
    private long stringOffsets;
    private long splitId;
    private byte @Nullable [] directory;

    private RootEntry() {}

    public static RootEntry read(DebugSections sections, UnitHeader unit) throws FormatException {
        // Neither the entry nor its abbreviation states a length, and copying a whole unit for each would be slow.
        long largest = Math.max(
                unit.end() - unit.root(), sections.get(DebugSection.ABBREV).size());
        for (long window = FIRST_WINDOW; ; window *= 8) {
            ByteReader entry =
                    sections.window(DebugSection.INFO, unit.root(), Math.min(window, unit.end() - unit.root()));
            ByteReader abbreviations = sections.windowUpTo(DebugSection.ABBREV, unit.abbreviations(), window);
            RootEntry root = new RootEntry();
            try {
                root.readAttributes(entry, abbreviations, unit.encoding());
            } catch (FormatException e) {
                if (window >= Math.min(largest, DebugSections.MAX_STRING_LENGTH)) {
                    throw e;
                }
                continue;
            }
            root.readDirectory(sections, entry, unit.encoding());
            return root;
        }
    }

    private void readAttributes(ByteReader entry, ByteReader abbreviations, Encoding encoding) throws FormatException {
        long code = entry.uleb();
        while (true) {
            long candidate = abbreviations.uleb();
            if (candidate == 0) {
                throw entry.error("unknown abbreviation " + code);
            }
            abbreviations.uleb(); // the tag
            abbreviations.u8(); // whether it has children
            while (true) {
                long name = abbreviations.uleb();
                int form = (int) abbreviations.uleb();
                if (name == 0 && form == 0) {
                    break;
                }
                long constant = form == Forms.IMPLICIT_CONST ? abbreviations.sleb() : 0;
                if (candidate == code) {
                    form = form == Forms.INDIRECT ? (int) entry.uleb() : form;
                    take(name, form, constant + Forms.read(entry, form, encoding));
                }
            }
            if (candidate == code) {
                return;
            }
        }
    }

    private void take(long name, int form, long value) {
        if (name == AT_STMT_LIST) {
            lineProgram = value;
        } else if (name == AT_STR_OFFSETS_BASE) {
            stringOffsets = value;
        } else if (name == AT_GNU_DWO_ID) {
            splitId = value;
        } else if (name == AT_COMP_DIR) {
            directoryForm = form;
            directoryValue = value;
        }
    }

    private void readDirectory(DebugSections sections, ByteReader entry, Encoding encoding) throws FormatException {
        if (Forms.isStringIndex(directoryForm)) {
            int size = encoding.offsetSize();
            ByteReader offset = sections.window(DebugSection.STR_OFFSETS, stringOffsets + directoryValue * size, size);
            directory = sections.string(DebugSection.STR, offset.unsigned(size));
        } else if (directoryForm != 0) {
            directory = Forms.string(entry, directoryForm, directoryValue, sections);
        }
    }

    /** The offset of the unit's line program, or {@link #NO_PROGRAM}. */
    public long lineProgram() {
        return lineProgram;
    }

    /** Before version 5, what pairs a skeleton with its split unit; else 0. */
    public long splitId() {
        return splitId;
    }

    /** The directory that the compiler ran in. */
    public byte @Nullable [] directory() {
        return directory;
    }
}
