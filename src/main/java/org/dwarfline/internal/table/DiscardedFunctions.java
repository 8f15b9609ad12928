package org.dwarfline.internal.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.dwarfline.dwarf.DwTag;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.line.LineRows;
import org.dwarfline.internal.object.Symbol;
import org.dwarfline.internal.shim.Records;
import org.dwarfline.internal.symbol.SymbolNames;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;

/**
 * The discarded functions of a unit that seem to be in live code, found by holding them against the symbols.
 *
 * <p>They come about in firmware, whose code starts at 0; and with gold, which leaves each function of a discarded
 * section at its offset in that section.
 *
 * @param ids their entries
 * @param ownNothingAtZero whether the unit has functions at 0, and none of them is live
 */
record DiscardedFunctions(Set<Long> ids, boolean ownNothingAtZero) {
    private static final DiscardedFunctions NONE = new DiscardedFunctions(Set.of(), false);

    private record Suspect(long id, long start, long end) {}

    static DiscardedFunctions of(
            Entries entries, LineRows lines, UnitFiles files, LiveCode live, SubprogramReader reader)
            throws IOException {
        long reach = 1;
        for (int i = 0; i < lines.sequenceCount(); i++) {
            reach = lines.start(i) == 0 ? Unsigned.max(reach, lines.end(i)) : reach;
        }
        if (!Unsigned.less(live.code().lowest(), reach)) {
            return NONE;
        }
        List<Suspect> suspects = suspects(entries, reach, live);
        long countAtZero =
                suspects.stream().filter(suspect -> suspect.start() == 0).count();
        Set<Long> ids = new HashSet<>();
        boolean ownsZero = false;
        for (Suspect suspect : suspects) {
            Symbol symbol = live.symbolAt(suspect.start());
            boolean isLive = symbol == null
                    ? suspect.start() != 0 || (countAtZero == 1 && live.isLive(0, suspect.end()))
                    : matches(suspect, reader.readOne(entries, suspect.id(), files), symbol);
            if (!isLive) {
                ids.add(suspect.id());
            }
            ownsZero |= isLive && suspect.start() == 0;
        }
        return new DiscardedFunctions(ids, countAtZero > 0 && !ownsZero);
    }

    /** Functions whose first piece is in code, and where a section moved to 0 would reach. */
    private static List<Suspect> suspects(Entries entries, long reach, LiveCode live) throws FormatException {
        List<Suspect> suspects = new ArrayList<>();
        Records entry = entries.handle().flatten(entries.root(), Scopes.EVERYWHERE);
        while (entry.next()) {
            if (entry.tag() == DwTag.SUBPROGRAM && entry.rangeCount() > 0) {
                long start = entry.rangeStart(0);
                if (Unsigned.less(start, reach)
                        && start != entry.rangeEnd(0)
                        && live.code().contains(start)) {
                    suspects.add(new Suspect(entry.id(), start, entry.rangeEnd(0)));
                }
            }
        }
        return suspects;
    }

    /** At 0, where all discarded code lands, a weak function may have the right name and another the right size. */
    private static boolean matches(Suspect suspect, Subprogram function, Symbol symbol) {
        Text name = function.linkageName();
        boolean isNamed = name != null && symbol.names().stream().anyMatch(each -> SymbolNames.mayName(each, name));
        boolean fits = symbol.start() == suspect.start() && symbol.size() == suspect.end() - suspect.start();
        return suspect.start() == 0 ? isNamed && (fits || symbol.size() == 0) : isNamed || fits;
    }
}
