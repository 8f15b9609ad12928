package org.dwarfline.backtrace;

import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.dwarfline.Binary;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.model.Address;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.model.SymbolMatch;
import org.jspecify.annotations.Nullable;

/** Most formats carry no build id. A symbol in the text then is all that can expose a file of another build. */
final class SymbolChecks {
    private SymbolChecks() {}

    /** The one place that fits the text, out of those of a symbol. */
    static Address only(List<Address> fitting, List<SymbolMatch> symbols, String symbol, Binary binary)
            throws MissException {
        if (fitting.size() == 1) {
            return fitting.getFirst();
        }
        if (fitting.isEmpty() && !symbols.isEmpty()) {
            throw otherBuild(symbol, binary);
        }
        throw new MissException(
                Miss.Reason.UNKNOWN_SYMBOL,
                binary + (symbols.isEmpty() ? " has no symbol " : " has several symbols that could be ") + symbol);
    }

    /** Returns the address, unless the file has padding there, or another function than the symbol that is so far before it. */
    static Address confirmed(Binary binary, Address address, String symbol, long distance) throws MissException {
        if (symbol.isEmpty()) {
            return address;
        }
        Frame function = binary.resolve(address.plus(distance == 0 ? 0 : -1)).outermost();
        boolean isInFunction = function != null && function.linkageName() != null;
        // Thumb symbols are odd.
        long start = (address.value() - distance) | 1;
        boolean startsThere = function != null
                && isInFunction
                && ((function.startAddress() | 1) == start || symbol.contains(".cold"));
        if (function != null
                && startsThere
                && (symbol.equals(function.linkageName()) || nameIn(symbol).equals(nameIn(function.function())))) {
            return address;
        }
        // An alias, or a label in a function. Only now is the list of all names worth making.
        List<SymbolMatch> symbols = named(binary, symbol);
        boolean isStripped = !isInFunction && symbols.isEmpty() && !binary.hasDebugInformation();
        if (isStripped || symbols.stream().anyMatch(match -> (match.start().value() | 1) == start)) {
            return address;
        }
        if (startsThere && symbols.isEmpty()) {
            throw new MissException(
                    Miss.Reason.UNKNOWN_SYMBOL, binary + " has another function where the frame has " + symbol);
        }
        throw otherBuild(symbol, binary);
    }

    /** Returns the address, unless the file has the symbol, and has it elsewhere. */
    static Address within(Binary binary, Address address, String symbol) throws MissException {
        List<SymbolMatch> symbols = named(binary, symbol);
        if (!symbols.isEmpty()
                && symbols.stream()
                        .noneMatch(match -> match.size() == 0
                                || !Unsigned.less(
                                        match.size(),
                                        address.value() - (match.start().value() & ~1L)))) {
            throw otherBuild(symbol, binary);
        }
        return address;
    }

    /** By a name as printers spell it: with a symbol's version, or with "()" after that of a C function. */
    static List<SymbolMatch> named(Binary binary, String symbol) {
        String name = StringUtils.substringBefore(symbol, '@');
        List<SymbolMatch> symbols = name.isEmpty() ? List.of() : binary.symbolsNamed(name);
        return symbols.isEmpty() && name.endsWith("()")
                ? binary.symbolsNamed(Strings.CS.removeEnd(name, "()"))
                : symbols;
    }

    /** Without the parameters, template arguments and suffixes that demanglers and compilers spell differently. */
    private static String nameIn(@Nullable String function) {
        String name = String.valueOf(function).replace("(anonymous namespace)", "");
        int end = StringUtils.indexOfAny(name + ".", "(<[.");
        return name.substring(name.lastIndexOf(' ', end - 1) + 1, end);
    }

    private static MissException otherBuild(String symbol, Binary binary) {
        return otherBuild(binary, "its " + symbol + " does not fit the frame");
    }

    static MissException otherBuild(Binary binary, String evidence) {
        return new MissException(Miss.Reason.BUILD_ID_DIFFERS, binary + " is another build: " + evidence);
    }
}
