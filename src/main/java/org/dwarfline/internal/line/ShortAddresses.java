package org.dwarfline.internal.line;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ExpansionLimit;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.Memory;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.object.ObjectFile;

/**
 * Rewrites units whose addresses have two bytes, as on AVR, since libdw reads every address as four or eight.
 *
 * <p>No entry moves. An address in an entry becomes a two-byte index, and the unit gets copies of its address table and
 * range lists, with four-byte addresses, at the ends of their sections. Expressions and line programs, which Java reads,
 * stay as they are.
 */
public final class ShortAddresses {
    static final int SHORT = 2;
    static final int WIDE = 4;

    private static final int AT_RANGES = 0x55;
    private static final int AT_ADDR_BASE = 0x73;
    private static final int AT_RNGLISTS_BASE = 0x74;
    private static final int AT_GNU_ADDR_BASE = 0x2133;
    private static final int FORM_ADDR = 0x01;
    private static final int FORM_REF_ADDR = 0x10;
    private static final int FORM_RNGLISTX = 0x23;
    private static final int FORM_ADDRX2 = 0x2a;
    private static final int MAX_INDEX = 0xffff;
    /** Of .debug_info and .debug_abbrev, and far more than 64 KiB of code needs. */
    private static final long MAX_SIZE = 64 << 20;

    private record Attribute(long name, int form) {}

    /** An address in an entry, with where it is in .debug_info. */
    private record Field(long offset, long address) {}

    private final DebugSections sections;
    private final Storage info;
    /** As it was before any form was changed. */
    private final ByteReader abbreviations;

    private final Map<Long, Map<Long, List<Attribute>>> tables = new HashMap<>();
    private final ExpansionLimit limit;
    private final SectionTail addresses;
    private final WideRangeLists lists;
    /** The indexes of the units that have no address table, and so count from the section's start. */
    private final Map<Long, Long> sharedIndexes = new HashMap<>();

    private ShortAddresses(DebugSections sections) throws FormatException {
        this.sections = sections;
        info = sections.get(DebugSection.INFO);
        abbreviations = sections.windowUpTo(DebugSection.ABBREV, 0, MAX_SIZE);
        limit = new ExpansionLimit(Math.min(sections.size(), MAX_SIZE / 16));
        addresses = new SectionTail(sections, DebugSection.ADDR, limit);
        lists = new WideRangeLists(sections, limit);
    }

    /** Call it before libdw or another thread has the sections. It closes them if it fails. */
    public static DebugSections widen(ObjectFile file, DebugSections sections, Memory memory) throws IOException {
        if (file.addressSize() > WIDE) {
            return sections;
        }
        try {
            if (!shortUnits(sections).isEmpty()) {

                new ShortAddresses(sections).widenAll(memory);
            }
            return sections;
        } catch (IOException | RuntimeException | Error e) {
            sections.close();
            throw e;
        }
    }

    private static List<UnitHeader> shortUnits(DebugSections sections) {
        List<UnitHeader> units = UnitChain.unitsBeforeDamage(sections);
        units.removeIf(unit -> unit.encoding().addressSize() != SHORT);
        return units;
    }

    private void widenAll(Memory memory) throws IOException {
        if (info.size() > MAX_SIZE) {
            throw new FormatException("DWARF with two-byte addresses exceeds the limit of " + MAX_SIZE + " bytes");
        }
        for (UnitHeader unit : shortUnits(sections)) {
            try {
                widenUnit(unit);
                Encoding encoding = unit.encoding();
                long version = unit.offset() + (encoding.offsetSize() == 8 ? Encoding.MAX_LENGTH : 4);
                info.put(version + (encoding.version() >= 5 ? 3 : 2 + encoding.offsetSize()), (byte) WIDE);
            } catch (FormatException _) {
                // Its header still says two bytes, so its entries count as damaged.
            }
        }
        addresses.install(memory);
        lists.install(memory);
    }

    private void widenUnit(UnitHeader unit) throws FormatException {
        Encoding encoding = unit.encoding();
        Map<Long, List<Attribute>> table = tableAt(unit.abbreviations());
        ByteReader entries = sections.window(DebugSection.INFO, unit.root(), unit.end() - unit.root());
        List<Field> fields = new ArrayList<>();
        long base = 0;
        while (entries.remaining() > 0) {
            long code = entries.uleb();
            List<Attribute> attributes = code == 0 ? List.of() : table.get(code);
            if (attributes == null) {
                throw entries.error("unknown abbreviation " + code);
            }
            limit.spend(attributes.size());
            for (Attribute attribute : attributes) {
                int start = entries.position();
                long value = Forms.read(entries, attribute.form(), encoding);
                long offset = unit.root() + start;
                int size = entries.position() - start;
                if (attribute.form() == FORM_ADDR) {
                    fields.add(new Field(offset, value));
                } else if (attribute.name() == AT_RANGES && attribute.form() != FORM_RNGLISTX) {
                    put(offset, size, lists.copyList(value, encoding));
                } else if (attribute.name() == AT_RNGLISTS_BASE) {
                    put(offset, size, lists.copyTable(value, encoding));
                } else if (attribute.name() == AT_ADDR_BASE) {
                    base = copyAddressTable(value, encoding);
                    put(offset, size, base);
                } else if (attribute.name() == AT_GNU_ADDR_BASE
                        || (attribute.form() == FORM_REF_ADDR && encoding.version() == 2)) {
                    throw entries.error("an attribute that cannot be widened");
                }
            }
        }
        Map<Long, Long> indexes = base == 0 ? sharedIndexes : new HashMap<>();
        for (Field field : fields) {
            put(field.offset(), SHORT, indexOf(field.address(), base, indexes));
        }
    }

    private long indexOf(long address, long base, Map<Long, Long> indexes) throws FormatException {
        Long index = indexes.get(address);
        if (index == null) {
            index = (addresses.alignedEnd(WIDE) - base) / WIDE;
            addresses.add(address, WIDE);
            indexes.put(address, index);
        }
        if (index > MAX_INDEX) {
            throw new FormatException("too many addresses");
        }
        return index;
    }

    /** Returns where the copy starts, which is never 0. The table's header is before its base. */
    private long copyAddressTable(long base, Encoding encoding) throws FormatException {
        int lengthSize = encoding.offsetSize();
        long size = sections.window(DebugSection.ADDR, base - 4 - lengthSize, lengthSize)
                        .unsigned(lengthSize)
                - 4;
        ByteReader table = sections.window(DebugSection.ADDR, base, size);
        long copy = addresses.alignedEnd(WIDE);
        while (table.remaining() > 0) {
            addresses.add(table.u16(), WIDE);
        }
        return copy;
    }

    /** Reads a table of abbreviations, and changes its addresses' form. */
    private Map<Long, List<Attribute>> tableAt(long offset) throws FormatException {
        Map<Long, List<Attribute>> table = tables.get(offset);
        if (table == null) {
            table = new HashMap<>();
            abbreviations.seek(offset);
            for (long code = abbreviations.uleb(); code != 0; code = abbreviations.uleb()) {
                abbreviations.uleb(); // the tag
                abbreviations.u8(); // whether it has children
                table.putIfAbsent(code, readAttributes());
            }
            tables.put(offset, table);
        }
        return table;
    }

    private List<Attribute> readAttributes() throws FormatException {
        List<Attribute> attributes = new ArrayList<>();
        while (true) {
            limit.spend(4L * Long.BYTES);
            long name = abbreviations.uleb();
            int formOffset = abbreviations.position();
            int form = (int) abbreviations.uleb();
            if (name == 0 && form == 0) {
                return attributes;
            }
            if (form == Forms.IMPLICIT_CONST) {
                abbreviations.sleb();
            } else if (form == FORM_ADDR) {
                sections.get(DebugSection.ABBREV).put(formOffset, (byte) FORM_ADDRX2);
            }
            attributes.add(new Attribute(name, form));
        }
    }

    private void put(long offset, int size, long value) {
        info.put(offset, SectionTail.encode(value, Math.min(size, Long.BYTES), sections.order()));
    }
}
