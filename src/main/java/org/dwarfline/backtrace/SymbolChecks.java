package org.dwarfline.backtrace;

import java.util.List;
import org.dwarfline.Binary;
import org.dwarfline.model.Address;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.model.SymbolMatch;

/** Most formats carry no build id. A symbol in the text then is all that can expose a file of another build. */
final class SymbolChecks {
    private SymbolChecks() {}

    /** The one place that fits the text, out of those of a symbol. */
    static Address only(List<Address> fitting, List<SymbolMatch> symbols, String symbol, Binary binary)
            throws MissException {
        if (fitting.size() == 1) {
            return fitting.get(0);
        }
        if (fitting.isEmpty() && !symbols.isEmpty()) {
            throw otherBuild(symbol, binary);
        }
        throw new MissException(
                Miss.Reason.UNKNOWN_SYMBOL,
                binary + (symbols.isEmpty() ? " has no symbol " : " has several symbols that could be ") + symbol);
    }

    /** Returns the address, unless the file has the symbol and it is not so far before the address. */
    static Address confirmed(Binary binary, Address address, String symbol, long distance) throws MissException {
        // Demangled names cannot be looked up, and the list of all names is too dear to make for nothing.
        if (symbol.isEmpty() || symbol.contains("(") || symbol.contains("::")) {
            return address;
        }
        // Thumb symbols are odd.
        long start = (address.value() - distance) | 1;
        List<Frame> there = binary.resolve(address.plus(-distance)).frames();
        if (!there.isEmpty()
                && (there.get(there.size() - 1).startAddress() | 1) == start
                && symbol.equals(there.get(there.size() - 1).linkageName())) {
            return address;
        }
        List<SymbolMatch> symbols = binary.symbolsNamed(symbol);
        if (!symbols.isEmpty()
                && symbols.stream().noneMatch(match -> (match.start().value() | 1) == start)) {
            throw otherBuild(symbol, binary);
        }
        return address;
    }

    private static MissException otherBuild(String symbol, Binary binary) {
        return new MissException(
                Miss.Reason.BUILD_ID_DIFFERS, binary + " is another build: its " + symbol + " does not fit the frame");
    }
}
