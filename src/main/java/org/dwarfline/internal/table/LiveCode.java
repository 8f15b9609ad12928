package org.dwarfline.internal.table;

import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.internal.object.CodeRanges;
import org.dwarfline.internal.object.Symbol;
import org.dwarfline.internal.object.SymbolTable;
import org.jspecify.annotations.Nullable;

/**
 * Tells the code that is in the file from code that the linker discarded.
 *
 * <p>Linkers keep the DWARF of discarded code and move it to 0, 1 or -1. That is outside all code, except in firmware
 * that really starts at 0, where only the symbols can tell. {@link DiscardedFunctions} looks closer.
 */
public record LiveCode(CodeRanges code, Lazy<SymbolTable> symbols) {
    public boolean isLive(long start, long end) {
        return Unsigned.less(start, end) && code.contains(start) && (start != 0 || mayStartAtZero(end));
    }

    public @Nullable Symbol symbolAt(long address) {
        return symbols.get().covering(address);
    }

    /** Where the symbol at an address ends; 0 if that is not known. */
    long functionEnd(long address) {
        Symbol symbol = symbolAt(address);
        return symbol == null || symbol.size() == 0 ? 0 : symbol.start() + symbol.size();
    }

    /** Live code at 0 holds the whole of the function there, and ends where some function ends. */
    private boolean mayStartAtZero(long end) {
        if (symbols.get().isEmpty()) {
            return true;
        }
        Symbol first = symbolAt(0);
        Symbol last = symbolAt(end - 1);
        return first != null
                && !first.isData()
                && last != null
                && !Unsigned.less(end, first.size())
                && (last.size() == 0 || last.start() + last.size() == end);
    }

    boolean isSizeOfSymbolAtZero(long size) {
        Symbol symbol = symbolAt(0);
        return symbol != null && symbol.size() == size;
    }
}
