package org.dwarfline.internal.shim;

import com.sun.jna.Pointer;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.jspecify.annotations.Nullable;

/** One libdw handle, for one thread at a time. Its sections are in native memory, and outlive it. */
public final class Handle implements AutoCloseable {
    /** Set in the id of a unit or entry of .debug_types. The rest of an id is its offset. */
    public static final long IN_TYPES = 1L << 62;

    /** Set in the id of a unit or entry of the supplementary file. */
    public static final long IN_SUPPLEMENT = 1L << 61;

    /** How many origins and specifications are followed to find an attribute, since damaged ones may loop. */
    public static final int MAX_ORIGIN_CHAIN_LENGTH = 16;

    private static final int NAME_SIZE = 32;

    /** A position of the unit cursor. */
    public record Unit(long id, long next, long root, int version, int addressSize) {}

    /** A position of the entry cursor. */
    public record Entry(long id, long unit, int tag, int depth) {}

    private final long[] result = new long[2];
    private final Records records;
    private long dwarf;
    private @Nullable Handle supplement;

    public Handle(DebugSections sections) throws IOException {
        this(sections, new Records());
    }

    /** Short-lived handles of one thread can share their records, which grow to fit. */
    public Handle(DebugSections sections, Records records) throws IOException {
        this.records = records;
        DebugSection[] kinds = DebugSection.values();
        long[] table = new long[3 * kinds.length];
        int count = 0;
        try (Storage names = Shim.memory().allocate((long) NAME_SIZE * kinds.length)) {
            for (DebugSection kind : kinds) {
                // libdw refuses a dwz file that has only strings, so they pass for its line section too.
                boolean isStandIn =
                        kind == DebugSection.LINE && !sections.has(kind) && !sections.has(DebugSection.INFO);
                Storage bytes = sections.get(isStandIn ? DebugSection.STR : kind);
                if (bytes.size() > 0) {
                    long name = (long) NAME_SIZE * count;
                    names.put(name, kind.elfName().getBytes(StandardCharsets.US_ASCII));
                    table[3 * count] = names.address() + name;
                    table[3 * count + 1] = bytes.address();
                    table[3 * count + 2] = bytes.size();
                    count++;
                }
            }
            check(Calls.dwarfline_open(table, count, sections.order() == ByteOrder.BIG_ENDIAN ? 1 : 0, result));
        }
        dwarf = result[0];
        DebugSections shared = sections.supplement();
        if (shared != null) {
            try {
                supplement = new Handle(shared);
            } catch (IOException e) {
                close();
                throw e;
            }
            Calls.dwarfline_set_supplement(dwarf, supplement.dwarf);
        }
    }

    /** The offset in its section of the unit or entry with this id. */
    public static long offsetOf(long id) {
        return id & ~(IN_TYPES | IN_SUPPLEMENT);
    }

    /** Says that the sections are those of one split unit; the shim's header explains the two numbers. */
    public void setSkeleton(long baseAddress, long rangesBase) {
        Calls.dwarfline_set_skeleton(open(), baseAddress, rangesBase);
    }

    /** The unit at an id, where 0 gives the first and {@link Unit#next} the following one; null at the end. */
    public @Nullable Unit unitAt(long id) throws FormatException {
        long[] unit = {0, id, 0, 0, 0};
        return check(Calls.dwarfline_unit_next(open(), unit))
                ? new Unit(unit[0], unit[1], unit[2], (int) unit[3], (int) unit[4])
                : null;
    }

    /** Six words a row: address, file number, line, column, discriminator, flags. */
    public long[] lineRows(long root) throws FormatException {
        return words(Calls.dwarfline_unit_lines(open(), root, result));
    }

    public Entry entryAt(long id) throws FormatException {
        long[] cursor = new long[4];
        check(CursorCalls.dwarfline_entry_at(open(), id, cursor));
        return entry(cursor);
    }

    public @Nullable Entry child(Entry parent) throws FormatException {
        long[] cursor = cursor(parent);
        return check(CursorCalls.dwarfline_entry_child(open(), cursor)) ? entry(cursor) : null;
    }

    public @Nullable Entry sibling(Entry entry) throws FormatException {
        long[] cursor = cursor(entry);
        return check(CursorCalls.dwarfline_entry_sibling(open(), cursor)) ? entry(cursor) : null;
    }

    /** Two words a range: start and exclusive end. */
    public long[] ranges(long id) throws FormatException {
        return words(CursorCalls.dwarfline_entry_ranges(open(), id, result));
    }

    /** The size of a variable's type; 0 if unknown. */
    public long sizeOf(long id) throws FormatException {
        return check(Calls.dwarfline_entry_size(open(), id, result)) ? result[0] : 0;
    }

    /** Five words an attribute: name, form, {@link ValueKind}, value, length of a block. */
    public long[] attributes(long id) throws FormatException {
        return words(CursorCalls.dwarfline_entry_attributes(open(), id, result));
    }

    /** The entries below one that the query keeps, parents first. */
    public Records flatten(long id, Query query) throws FormatException {
        return records(Calls.dwarfline_flatten(open(), id, query.words, result), query);
    }

    /** One record for each id. */
    public Records describe(long[] ids, Query query) throws FormatException {
        return records(Calls.dwarfline_describe(open(), ids, ids.length, query.words, result), query);
    }

    private Records records(int status, Query query) throws FormatException {
        check(status);
        records.load(result[0], (int) result[1], query);
        return records;
    }

    private long[] words(int status) throws FormatException {
        check(status);
        return result[1] == 0 ? new long[0] : new Pointer(result[0]).getLongArray(0, (int) result[1]);
    }

    private static long[] cursor(Entry entry) {
        return new long[] {entry.id(), entry.unit(), entry.tag(), entry.depth()};
    }

    private static Entry entry(long[] cursor) {
        return new Entry(cursor[0], cursor[1], (int) cursor[2], (int) cursor[3]);
    }

    private static boolean check(int status) throws FormatException {
        if (status == Calls.ERROR) {
            throw new FormatException(Calls.lastError());
        }
        return status == Calls.OK;
    }

    private long open() {
        if (dwarf == 0) {
            throw new IllegalStateException("the DWARF handle is closed");
        }
        return dwarf;
    }

    @Override
    public void close() {
        Calls.dwarfline_close(dwarf);
        dwarf = 0;
        if (supplement != null) {
            supplement.close();
        }
    }
}
