package org.dwarfline.internal.line;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.jspecify.annotations.Nullable;

/**
 * The sound units of .debug_info.
 *
 * <p>Each unit is found from the length of the one before, so one damaged header would hide every later unit, from
 * libdw too. Reading the chain therefore searches past damage, and mends the private copy of the section.
 *
 * @param damage describes the first damage; null if there is none
 * @param unknownVersion names the first version that is not known; null if all are
 */
public record UnitChain(
        List<UnitHeader> units,
        @Nullable String damage,
        @Nullable String unknownVersion) {
    private static final long MAX_FILLER_LENGTH = 0xffffffe0L;

    /** The units up to the first damage. It changes nothing, so threads may share the sections. */
    public static List<UnitHeader> unitsBeforeDamage(DebugSections sections) {
        List<UnitHeader> units = new ArrayList<>();
        for (UnitHeader unit = UnitHeader.at(sections, 0); unit != null; unit = UnitHeader.at(sections, unit.end())) {
            units.add(unit);
        }
        return units;
    }

    /** Why the first unit cannot be read: its version, or else what is given. */
    public static String firstProblem(DebugSections sections, String otherwise) {
        String version = Encoding.unknownVersionAt(sections, DebugSection.INFO, 0);
        return version == null ? otherwise : "it has an " + version;
    }

    public static boolean hasSoundUnit(DebugSections sections) {
        return UnitHeader.at(sections, 0) != null
                || search(sections, 0) < sections.get(DebugSection.INFO).size();
    }

    public static UnitChain readAndMend(DebugSections sections) {
        long size = sections.get(DebugSection.INFO).size();
        List<UnitHeader> units = new ArrayList<>();
        String damage = null;
        String unknownVersion = null;
        for (long offset = 0; offset < size; ) {
            UnitHeader header = UnitHeader.at(sections, offset);
            if (header != null) {
                units.add(header);
                offset = header.end();
                continue;
            }
            if (unknownVersion == null) {
                unknownVersion = Encoding.unknownVersionAt(sections, DebugSection.INFO, offset);
            }
            if (damage == null) {
                damage = unknownVersion != null
                        ? unknownVersion
                        : "a unit header is damaged at or before offset " + Unsigned.hex(offset) + " of .debug_info";
            }
            // The fault may be the last unit's length, so the search starts inside that unit.
            UnitHeader last = units.isEmpty() ? null : units.get(units.size() - 1);
            long next = search(sections, last == null ? offset + UnitHeader.SHORTEST : last.root());
            if (last != null && next < offset + UnitHeader.SHORTEST) {
                units.set(units.size() - 1, resize(sections, last, next));
            } else if (next - offset >= UnitHeader.SHORTEST && next <= size) {
                writeFiller(sections, offset, next);
            }
            offset = next;
        }
        return new UnitChain(List.copyOf(units), damage, unknownVersion);
    }

    /** The next offset with a sound header that leads to another, or to the end; else the end. */
    private static long search(DebugSections sections, long from) {
        Storage info = sections.get(DebugSection.INFO);
        for (long offset = from; offset + UnitHeader.SHORTEST <= info.size(); offset++) {
            boolean isWide = info.get(offset) == -1 && info.get(offset + 3) == -1;
            UnitHeader header = hasVersion(info, offset + (isWide ? 12 : 4)) ? UnitHeader.at(sections, offset) : null;
            if (header != null && (header.end() == info.size() || UnitHeader.at(sections, header.end()) != null)) {
                return offset;
            }
        }
        return info.size();
    }

    /** A quick test, in either byte order, that spares most offsets a full parse. */
    private static boolean hasVersion(Storage info, long offset) {
        if (offset + 2 > info.size()) {
            return false;
        }
        int first = info.get(offset);
        int second = info.get(offset + 1);
        return (first == 0 || second == 0) && first + second >= 2 && first + second <= 5;
    }

    private static UnitHeader resize(DebugSections sections, UnitHeader unit, long end) {
        int offsetSize = unit.encoding().offsetSize();
        ByteBuffer length = ByteBuffer.allocate(offsetSize).order(sections.order());
        long field = unit.offset() + (offsetSize == 8 ? 4 : 0);
        if (offsetSize == 8) {
            length.putLong(end - field - offsetSize);
        } else {
            length.putInt((int) (end - field - offsetSize));
        }
        sections.get(DebugSection.INFO).put(field, length.array());
        return unit.movedTo(unit.offset(), end);
    }

    /** A version 4 header that lets libdw step over the damage. */
    private static void writeFiller(DebugSections sections, long offset, long end) {
        ByteBuffer header = ByteBuffer.allocate(UnitHeader.SHORTEST).order(sections.order());
        header.putInt((int) Math.min(end - offset - 4, MAX_FILLER_LENGTH));
        header.putShort((short) 4).putInt(0).put((byte) 8);
        sections.get(DebugSection.INFO).put(offset, header.array());
    }
}
