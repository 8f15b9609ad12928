package org.dwarfline.internal.shim;

import com.sun.jna.Function;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The functions of native/include/dwarfline.h that do much work in one call, through JNA's plain calls, which need no
 * set-up. Pointers travel as longs and structs as arrays of longs, which spares JNA's reflection; so the JVM must be a
 * 64-bit one.
 */
final class Calls {
    static final int ABI_VERSION = 2;
    static final int ERROR = -1;
    static final int OK = 1;

    private static final Map<String, Function> FUNCTIONS = new ConcurrentHashMap<>();

    private Calls() {}

    static int dwarfline_open(long[] sections, long count, int bigEndian, long[] dwarf) {
        return call("dwarfline_open", sections, count, bigEndian, dwarf);
    }

    static void dwarfline_close(long dwarf) {
        call("dwarfline_close", dwarf);
    }

    static void dwarfline_set_supplement(long dwarf, long supplement) {
        call("dwarfline_set_supplement", dwarf, supplement);
    }

    static void dwarfline_set_skeleton(long dwarf, long baseAddress, long rangesBase) {
        call("dwarfline_set_skeleton", dwarf, baseAddress, rangesBase);
    }

    static int dwarfline_unit_next(long dwarf, long[] unit) {
        return call("dwarfline_unit_next", dwarf, unit);
    }

    static int dwarfline_unit_lines(long dwarf, long root, long[] rows) {
        return call("dwarfline_unit_lines", dwarf, root, rows);
    }

    static int dwarfline_entry_size(long dwarf, long id, long[] size) {
        return call("dwarfline_entry_size", dwarf, id, size);
    }

    static int dwarfline_flatten(long dwarf, long id, long[] query, long[] records) {
        return call("dwarfline_flatten", dwarf, id, query, records);
    }

    static int dwarfline_describe(long dwarf, long[] ids, long count, long[] query, long[] records) {
        return call("dwarfline_describe", dwarf, ids, count, query, records);
    }

    static int dwarfline_frame_rules(long dwarf, int machine, long address, int registerCount, long[] rules) {
        return call("dwarfline_frame_rules", dwarf, machine, address, registerCount, rules);
    }

    static int dwarfline_allocate(long size, long[] memory) {
        return call("dwarfline_allocate", size, memory);
    }

    static void dwarfline_free(long memory, long size) {
        call("dwarfline_free", memory, size);
    }

    static void dwarfline_populate(long memory, long size) {
        call("dwarfline_populate", memory, size);
    }

    static void dwarfline_discard(long memory, long size) {
        call("dwarfline_discard", memory, size);
    }

    static int dwarfline_inflate(long in, long inSize, long out, long outSize) {
        return call("dwarfline_inflate", in, inSize, out, outSize);
    }

    static int dwarfline_inflater_open(int onlyZlib, long[] inflater) {
        return call("dwarfline_inflater_open", onlyZlib, inflater);
    }

    static int dwarfline_inflater_copy(long inflater, long[] copy) {
        return call("dwarfline_inflater_copy", inflater, copy);
    }

    static void dwarfline_inflater_close(long inflater) {
        call("dwarfline_inflater_close", inflater);
    }

    static int dwarfline_inflater_step(long inflater, long[] transfer) {
        return call("dwarfline_inflater_step", inflater, transfer);
    }

    static int dwarfline_demangle_with(int demanglers, byte[] name, byte[] out, int capacity) {
        return call("dwarfline_demangle_with", demanglers, name, out, capacity);
    }

    /** Why this thread's latest call failed. */
    static String lastError() {
        return Loader.library().getFunction("dwarfline_last_error").invokeString(new Object[0], false);
    }

    /** The result means nothing for a function that has none. */
    private static int call(String name, Object... arguments) {
        return FUNCTIONS.computeIfAbsent(name, Loader.library()::getFunction).invokeInt(arguments);
    }
}
