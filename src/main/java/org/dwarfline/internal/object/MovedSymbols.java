package org.dwarfline.internal.object;

import java.util.List;
import org.dwarfline.internal.io.FormatException;

/** A table's symbols at another base. prelink moves a library, but not its debug file or its MiniDebugInfo. */
public record MovedSymbols(SymbolSource table, long distance) implements SymbolSource {
    public static SymbolSource of(SymbolSource table, long distance) {
        return distance == 0 ? table : new MovedSymbols(table, distance);
    }

    @Override
    public Coverage coverage() {
        return table.coverage();
    }

    @Override
    public String name() {
        return table.name();
    }

    @Override
    public long size() {
        return table.size();
    }

    @Override
    public void collect(List<Entry> entries, boolean variables) throws FormatException {
        int first = entries.size();
        table.collect(entries, variables);
        entries.subList(first, entries.size()).replaceAll(entry -> entry.movedBy(distance));
    }
}
