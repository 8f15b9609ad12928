package org.dwarfline.backtrace;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.Binary;
import org.dwarfline.model.Address;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SymbolMatch;
import org.dwarfline.process.RuntimeResolution;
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

    /** Returns the address, unless the file has another function there than the symbol that is so far before it. */
    static Address confirmed(Binary binary, Address address, String symbol, long distance) throws MissException {
        Frame function = symbol.isEmpty()
                ? null
                : binary.resolve(address.plus(distance == 0 ? 0 : -1)).outermost();
        if (function == null || function.linkageName() == null) {
            return address;
        }
        // Thumb symbols are odd.
        long start = (address.value() - distance) | 1;
        boolean startsThere = (function.startAddress() | 1) == start || symbol.contains(".cold");
        if (startsThere
                && (symbol.equals(function.linkageName()) || nameIn(symbol).equals(nameIn(function.function())))) {
            return address;
        }
        // An alias, or a label in a function. Only now is the list of all names worth making.
        List<SymbolMatch> symbols = binary.symbolsNamed(symbol);
        if (symbols.stream().anyMatch(match -> (match.start().value() | 1) == start)) {
            return address;
        }
        if (startsThere && symbols.isEmpty()) {
            throw new MissException(
                    Miss.Reason.UNKNOWN_SYMBOL, binary + " has another function where the frame has " + symbol);
        }
        throw otherBuild(symbol, binary);
    }

    /** Takes the answers from those frames of a stack that cannot be checked, if another shows their file to be wrong. */
    static void refuseOtherBuilds(List<@Nullable NativeFrame> stack) {
        Map<String, Miss> refusals = new HashMap<>();
        for (NativeFrame frame : stack) {
            if (frame != null
                    && frame.isNamed()
                    && frame.answer().miss() instanceof Miss miss
                    && miss.reason() == Miss.Reason.BUILD_ID_DIFFERS
                    && frame.answer().address() == null) {
                refusals.put(frame.module(), miss);
            }
        }
        for (int i = 0; i < stack.size() && !refusals.isEmpty(); i++) {
            NativeFrame frame = stack.get(i);
            Miss miss = frame == null || frame.format() == BacktraceFormat.KERNEL ? null : refusals.get(frame.module());
            if (frame != null && miss != null) {
                RuntimeResolution refused =
                        new RuntimeResolution(frame.answer().module(), null, Resolution.missed(miss));
                stack.set(i, new NativeFrame(frame.format(), frame.module(), frame.isNamed(), refused));
            }
        }
    }

    /** Without the parameters, template arguments and suffixes that demanglers and compilers spell differently. */
    private static String nameIn(@Nullable String function) {
        String name = String.valueOf(function).replace("(anonymous namespace)", "");
        int end = StringUtils.indexOfAny(name + ".", "(<[.");
        return name.substring(name.lastIndexOf(' ', end - 1) + 1, end);
    }

    private static MissException otherBuild(String symbol, Binary binary) {
        return new MissException(
                Miss.Reason.BUILD_ID_DIFFERS, binary + " is another build: its " + symbol + " does not fit the frame");
    }
}
