package org.dwarfline.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.model.AddressRange;
import org.dwarfline.object.SymbolSource;
import org.dwarfline.object.SymbolTable;
import org.dwarfline.support.Lazy;

/** A binary's symbols by address and by name, each arrangement made on first use. */
final class Symbols {
    final Lazy<SymbolTable> code;
    final Lazy<SymbolTable> data;
    final Lazy<Map<String, List<AddressRange>>> byName;

    Symbols(List<SymbolSource> sources, Demangling demangling) {
        code = new Lazy<>(() -> new SymbolTable(sources, false, demangling));
        data = new Lazy<>(() -> new SymbolTable(sources, true, demangling));
        byName = new Lazy<>(() -> arrangeByName(List.of(code.get(), data.get())));
    }

    private static Map<String, List<AddressRange>> arrangeByName(List<SymbolTable> tables) {
        Map<String, List<AddressRange>> extents = new HashMap<>();
        for (SymbolTable table : tables) {
            table.forEachName((name, extent) -> {
                List<AddressRange> known = extents.computeIfAbsent(name.toString(), first -> new ArrayList<>(1));
                // Equal symbols are neighbours, the largest last, and a table among the code is in both lists.
                if (!known.isEmpty() && known.get(known.size() - 1).start() == extent.start()) {
                    known.remove(known.size() - 1);
                }
                known.add(extent);
            });
        }
        return extents;
    }
}
