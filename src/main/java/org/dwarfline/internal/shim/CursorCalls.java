package org.dwarfline.internal.shim;

import com.sun.jna.Native;

/**
 * The functions that are called for each entry of a walk. JNA's direct mapping makes a call ten times as cheap as a
 * plain one, but takes tens of milliseconds to set up, so it waits for the first of these.
 */
final class CursorCalls {
    static {
        Native.register(CursorCalls.class, Loader.library());
    }

    private CursorCalls() {}

    static native int dwarfline_entry_at(long dwarf, long id, long[] entry);

    static native int dwarfline_entry_child(long dwarf, long[] entry);

    static native int dwarfline_entry_sibling(long dwarf, long[] entry);

    static native int dwarfline_entry_ranges(long dwarf, long id, long[] ranges);

    static native int dwarfline_entry_attributes(long dwarf, long id, long[] attributes);
}
