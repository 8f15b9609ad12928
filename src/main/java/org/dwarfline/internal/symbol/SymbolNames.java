package org.dwarfline.internal.symbol;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.dwarfline.internal.object.Symbol;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/**
 * Completes a function's name from its symbol. gcc gives static C++ functions no linkage name, and {@code -g1} may
 * give none to any. Safe for any number of threads.
 */
public final class SymbolNames {
    private record Completion(Subprogram bare, Subprogram complete) {}

    /** By the symbol's start, so that each name is searched and demangled once. */
    private final ConcurrentMap<Long, Completion> completions = new ConcurrentHashMap<>();

    @SuppressWarnings("ReferenceEquality") // A function with no linkage name has one object for both.
    public static boolean isBare(Subprogram subprogram) {
        return subprogram.linkageName() == subprogram.plainName();
    }

    @SuppressWarnings("ReferenceEquality") // Only a shortcut.
    public Subprogram complete(Subprogram bare, Symbol symbol) {
        Completion known = completions.get(symbol.start());
        if (known == null || known.bare() != bare) {
            Text name = fullName(bare.plainName(), symbol);
            known = new Completion(
                    bare,
                    name == null
                            ? bare
                            : new Subprogram(name, bare.plainName(), bare.declarationFile(), bare.declarationLine()));
            completions.put(symbol.start(), known);
        }
        return known.complete();
    }

    /** Null if no symbol here is this function's, or if folding left several that might be. */
    private static @Nullable Text fullName(@Nullable Text plainName, Symbol symbol) {
        Text found = null;
        for (Text name : symbol.names()) {
            if (plainName == null || (isMangled(name.toString()) && mayName(name, plainName))) {
                Text function = plainName == null ? name : Text.name(name.toBytes(), Demangling.FUNCTION);
                if (found != null && !found.demangled().equals(function.demangled())) {
                    return null;
                }
                found = found != null ? found : function;
            }
        }
        return found;
    }

    private static boolean isMangled(String name) {
        return name.startsWith("_Z") || name.startsWith("_R");
    }

    /** Whether a symbol could be that of a function with this name, plain or mangled. */
    public static boolean mayName(Text symbolName, Text functionName) {
        String symbol = symbolName.toString();
        String function = functionName.toString();
        if (symbol.equals(function) || symbol.startsWith(function + ".")) {
            return true;
        }
        int start = function.startsWith("~") ? 1 : 0;
        int end = start;
        while (end < function.length() && Character.isJavaIdentifierPart(function.charAt(end))) {
            end++;
        }
        // Operators and closures are spelled in code letters. Any other name appears after its length.
        String identifier = function.substring(start, end);
        return isMangled(symbol)
                && (identifier.isEmpty()
                        || identifier.equals("operator")
                        || symbol.contains(identifier.length() + identifier));
    }
}
