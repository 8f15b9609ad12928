package org.dwarfline.internal.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.dwarf.DwAt;
import org.dwarfline.dwarf.DwTag;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.shim.Query;
import org.dwarfline.internal.shim.Records;
import org.dwarfline.internal.shim.ValueKind;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.dwarfline.model.Variable;

/** Reads the variables of a unit that have a fixed address. */
final class VariableReader {
    /** A static variable of an inline function is described once, outside its inlined calls. */
    private static final Query VARIABLES = Query.reading(DwAt.LOCATION)
            .keeping(DwTag.VARIABLE)
            .skipping(
                    DwTag.INLINED_SUBROUTINE,
                    DwTag.STRUCTURE_TYPE,
                    DwTag.CLASS_TYPE,
                    DwTag.ENUMERATION_TYPE,
                    DwTag.UNION_TYPE,
                    DwTag.SUBROUTINE_TYPE);

    private static final int OP_ADDR = 0x03;
    private static final int OP_PLUS_UCONST = 0x23;
    private static final int OP_ADDRX = 0xa1;
    private static final int OP_GNU_ADDR_INDEX = 0xfb;

    private VariableReader() {}

    /** A variable's declaration is read as a function's is, since both use the same attributes. */
    static List<Variable> read(Entries entries, Unit unit, UnitFiles files, SubprogramReader declarations)
            throws IOException {
        declarations.clear();
        LongList found = new LongList();
        Records entry = entries.handle().flatten(entries.root(), VARIABLES);
        while (entry.next()) {
            long expression = entry.value(0, ValueKind.BLOCK, 0);
            long address = expression == 0 ? 0 : addressIn(expression, entries, unit);
            if (address != 0) {
                declarations.request(entry.id());
                found.add(entry.id());
                found.add(address);
            }
        }
        Subprogram[] declared = declarations.read(entries, files);
        List<Variable> variables = new ArrayList<>();
        for (int i = 0; i < declared.length; i++) {
            Text name = declared[i].linkageName();
            Text file = declared[i].declarationFile();
            if (name != null) {
                variables.add(new Variable(
                        name,
                        found.get(2 * i + 1),
                        entries.handle().sizeOf(found.get(2 * i)),
                        file == null ? null : new SourceLocation(file, declared[i].declarationLine(), 0, 0)));
            }
        }
        return variables;
    }

    /** 0 unless the expression is just an address, or one with an offset, as when a compiler merges globals. */
    private static long addressIn(long expression, Entries entries, Unit unit) {
        DebugSections sections = entries.sections();
        try {
            // A short block's length is the byte before it.
            byte[] start = sections.blockAt(expression - 1, 2);
            int operation = start[1] & 0xff;
            if (start[0] <= 0 || (operation != OP_ADDR && operation != OP_ADDRX && operation != OP_GNU_ADDR_INDEX)) {
                return 0;
            }
            ByteReader reader =
                    new ByteReader(sections.blockAt(expression + 1, start[0] - 1L), sections.order(), "a location", 0);
            int size = unit.header().encoding().addressSize();
            long address = operation == OP_ADDR
                    // Two bytes are too few for any other address, and are left in a unit that was widened.
                    ? reader.unsigned(reader.remaining() == 2 ? 2 : size)
                    : sections.window(
                                    DebugSection.ADDR,
                                    (entries.isSplit() ? 0 : unit.addressesBase) + reader.uleb() * size,
                                    size)
                            .unsigned(size);
            if (reader.peek(reader.position()) == OP_PLUS_UCONST && address != 0) {
                reader.skip(1);
                address += reader.uleb();
            }
            return reader.remaining() == 0 ? address : 0;
        } catch (FormatException _) {
            return 0;
        }
    }
}
