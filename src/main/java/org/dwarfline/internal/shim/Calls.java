package org.dwarfline.internal.shim;

import com.sun.jna.Pointer;

/**
 * The functions of native/include/dwarfline.h, bound by JNA's direct mapping. Pointers travel as longs and structs as
 * arrays of longs, which spares JNA's reflection; so the JVM must be a 64-bit one.
 */
final class Calls {
    static final int ABI_VERSION = 2;
    static final int ERROR = -1;
    static final int OK = 1;

    private Calls() {}

    static native Pointer dwarfline_last_error();

    static native int dwarfline_open(long[] sections, long count, int bigEndian, long[] dwarf);

    static native void dwarfline_close(long dwarf);

    static native void dwarfline_set_supplement(long dwarf, long supplement);

    static native void dwarfline_set_skeleton(long dwarf, long baseAddress, long rangesBase);

    static native int dwarfline_unit_next(long dwarf, long[] unit);

    static native int dwarfline_unit_lines(long dwarf, long root, long[] rows);

    static native int dwarfline_entry_at(long dwarf, long id, long[] entry);

    static native int dwarfline_entry_child(long dwarf, long[] entry);

    static native int dwarfline_entry_sibling(long dwarf, long[] entry);

    static native int dwarfline_entry_ranges(long dwarf, long id, long[] ranges);

    static native int dwarfline_entry_size(long dwarf, long id, long[] size);

    static native int dwarfline_entry_attributes(long dwarf, long id, long[] attributes);

    static native int dwarfline_flatten(long dwarf, long id, long[] query, long[] records);

    static native int dwarfline_describe(long dwarf, long[] ids, long count, long[] query, long[] records);

    static native int dwarfline_frame_rules(long dwarf, int machine, long address, int registerCount, long[] rules);

    static native int dwarfline_allocate(long size, long[] memory);

    static native void dwarfline_free(long memory, long size);

    static native void dwarfline_populate(long memory, long size);

    static native void dwarfline_discard(long memory, long size);

    static native int dwarfline_inflate(long in, long inSize, long out, long outSize);

    static native int dwarfline_inflater_open(int onlyZlib, long[] inflater);

    static native int dwarfline_inflater_copy(long inflater, long[] copy);

    static native void dwarfline_inflater_close(long inflater);

    static native int dwarfline_inflater_step(long inflater, long[] transfer);

    static native int dwarfline_demangle_with(int demanglers, byte[] name, byte[] out, int capacity);

    /** Why this thread's latest call failed. */
    static String lastError() {
        return dwarfline_last_error().getString(0);
    }
}
