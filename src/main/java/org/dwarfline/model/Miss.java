package org.dwarfline.model;

import java.util.Locale;

/**
 * Why an answer is empty or incomplete.
 *
 * @param reason the kind of cause, for programs
 * @param detail the cause in one line, for people
 */
public record Miss(Reason reason, String detail) {
    /** More reasons may be added. */
    public enum Reason {
        /** The address is in none of the file's code. */
        OUTSIDE_CODE,
        /** The file's debug information, or a part that is in another file, was not found. A symbol may still give a name. */
        NO_DEBUG_FILE,
        /** A file was found, but belongs to another build. */
        BUILD_ID_DIFFERS,
        /** The file is not linked and has several code sections, so an address needs its section's name. */
        SECTION_NEEDED,
        /** The file has debug information, but none for this code. A symbol may still name the function. */
        NO_DEBUG_INFO,
        /** The debug information for this address cannot be read. What is returned comes from sound parts. */
        DAMAGED_UNIT,
        /** This part of an index file is damaged, and the DWARF is not at hand. */
        DAMAGED_INDEX,
        /** The linker merged several functions here, and nothing tells which one the line belongs to. */
        FOLDED_CODE,
        /** The answer comes from pure Java: no inlined frames, declaration line or demangling. */
        NATIVE_ABSENT,
        /** No module is known to have been at this run-time address. */
        NOT_MAPPED,
        /** The module's file cannot be found or read, and nothing stands in for it. */
        NO_BINARY,
        /** The file has no symbol that a frame names, or several. */
        UNKNOWN_SYMBOL,
        /** A trace lost events after the module was loaded, so another may have been there. The frames are the first's. */
        MAYBE_REPLACED,
        /** Only a debug file or its index is at hand, and that does not tell which address a file offset has. */
        AMBIGUOUS_OFFSET,
        /** The address is a run-time one, and nothing tells where its module was loaded. */
        UNKNOWN_LOAD_ADDRESS;

        private final String code = name().toLowerCase(Locale.ROOT);

        /** As JSON spells it, such as "no_debug_file". */
        public String code() {
            return code;
        }
    }

    @Override
    public String toString() {
        return detail;
    }
}
