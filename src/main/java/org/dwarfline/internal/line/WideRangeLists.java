package org.dwarfline.internal.line;

import static org.dwarfline.internal.line.ShortAddresses.SHORT;
import static org.dwarfline.internal.line.ShortAddresses.WIDE;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ExpansionLimit;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.Memory;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;

/** Copies range lists with two-byte addresses to lists with four-byte ones. */
final class WideRangeLists {
    private static final int BASE_FOLLOWS = 0xffff;
    /** By the kind of a version 5 entry, its operands: "a" for an address and "n" for a number. */
    private static final List<String> OPERANDS = List.of("", "n", "nn", "nn", "nn", "a", "aa", "an");

    private final ByteReader oldPairs;
    private final ByteReader oldLists;
    private final SectionTail pairs;
    private final SectionTail lists;

    WideRangeLists(DebugSections sections, ExpansionLimit limit) throws FormatException {
        oldPairs = sections.windowUpTo(DebugSection.RANGES, 0, Integer.MAX_VALUE);
        oldLists = sections.windowUpTo(DebugSection.RNGLISTS, 0, Integer.MAX_VALUE);
        pairs = new SectionTail(sections, DebugSection.RANGES, limit);
        lists = new SectionTail(sections, DebugSection.RNGLISTS, limit);
    }

    /** Returns the copy's offset. */
    long copyList(long offset, Encoding encoding) throws FormatException {
        return encoding.version() >= 5 ? copyEntries(offset) : copyPairs(offset);
    }

    private long copyPairs(long offset) throws FormatException {
        long copy = pairs.end();
        oldPairs.seek(offset);
        for (boolean hasEnded = false; !hasEnded; ) {
            int start = oldPairs.u16();
            int end = oldPairs.u16();
            pairs.add(start == BASE_FOLLOWS ? -1 : start, WIDE);
            pairs.add(end, WIDE);
            hasEnded = start == 0 && end == 0;
        }
        return copy;
    }

    private long copyEntries(long offset) throws FormatException {
        long copy = lists.end();
        oldLists.seek(offset);
        for (int kind = -1; kind != 0; ) {
            kind = oldLists.u8();
            if (kind >= OPERANDS.size()) {
                throw oldLists.error("unknown kind of range " + kind);
            }
            lists.add(kind, 1);
            String operands = OPERANDS.get(kind);
            for (int i = 0; i < operands.length(); i++) {
                if (operands.charAt(i) == 'a') {
                    lists.add(oldLists.unsigned(SHORT), WIDE);
                } else {
                    lists.addUleb(oldLists.uleb());
                }
            }
        }
        return copy;
    }

    /** Copies a unit's table of offsets and its lists, and returns the new base. Their count is just before the base. */
    long copyTable(long base, Encoding encoding) throws FormatException {
        int size = encoding.offsetSize();
        oldLists.seek(base - Integer.BYTES);
        long count = oldLists.u32();
        // An offset counts forwards from the table, so room is left for the table, and it is filled last.
        long table = lists.end();
        oldLists.skip(count * size);
        for (long i = 0; i < count; i++) {
            lists.add(0, size);
        }
        for (long i = 0; i < count; i++) {
            oldLists.seek(base + i * size);
            lists.set(table + i * size, copyEntries(base + oldLists.unsigned(size)) - table, size);
        }
        return table;
    }

    void install(Memory memory) throws IOException {
        pairs.install(memory);
        lists.install(memory);
    }
}
