package org.dwarfline.internal.table;

import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.RangeMap;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;

/**
 * What .debug_aranges says of the units' addresses. It is only a hint: some compilers leave it out, and a unit that it
 * does not list may own any address. Immutable.
 */
final class UnitHints {
    private static final int VERSION = 2;
    private static final long WIDE_LENGTH_FOLLOWS = 0xffffffffL;

    /** The offsets of the listed units, which ascend. */
    private final LongList offsets = new LongList();

    private final RangeMap owners;

    /** Overlaps are settled as the units' own claims are. */
    UnitHints(DebugSections sections, LiveCode live) {
        RangeOwnership claims = new RangeOwnership(live);
        try {
            ByteReader lists = sections.windowUpTo(DebugSection.ARANGES, 0, Long.MAX_VALUE);
            // Only the units' tables can settle a dispute at address 0.
            while (lists.remaining() > 0 && live.code().lowest() != 0) {
                readList(lists, claims);
            }
        } catch (FormatException _) {
            claims.clear();
        }
        owners = claims.settle((_, _) -> RangeOwnership.Referee.UNDECIDED);
    }

    /** Section 6.1.2 of DWARF 5. */
    private void readList(ByteReader lists, RangeOwnership claims) throws FormatException {
        int start = lists.position();
        long shortLength = lists.u32();
        boolean isWide = shortLength == WIDE_LENGTH_FOLLOWS;
        long length = isWide ? lists.unsigned(Long.BYTES) : shortLength;
        long end = lists.position() + length;
        int version = lists.u16();
        long offset = lists.unsigned(isWide ? Long.BYTES : Integer.BYTES);
        int size = lists.u8();
        boolean ascends = offsets.size() == 0 || offset > offsets.get(offsets.size() - 1);
        if (version != VERSION || (size != 4 && size != 8) || lists.u8() != 0 || !ascends || end < lists.position()) {
            throw lists.error("a list that cannot be used");
        }
        lists.skip(Math.floorMod(start - lists.position(), 2 * size));
        while (lists.position() + 2L * size <= end) {
            long address = lists.unsigned(size);
            claims.add(address, address + lists.unsigned(size), offsets.size(), 0);
        }
        lists.seek(end);
        offsets.add(offset);
    }

    /** The place in the list of the unit that should have the address, or {@link RangeMap#NONE}. */
    int unitAt(long address) {
        return owners.get(address);
    }

    long offsetOf(int unit) {
        return offsets.get(unit);
    }
}
