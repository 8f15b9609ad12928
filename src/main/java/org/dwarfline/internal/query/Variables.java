package org.dwarfline.internal.query;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.collect.RangeMap;
import org.dwarfline.internal.collect.RangePainter;
import org.dwarfline.internal.object.CodeRanges;
import org.dwarfline.internal.object.Symbol;
import org.dwarfline.internal.object.SymbolTable;
import org.dwarfline.internal.symbol.SymbolNames;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/** A binary's variables by address: its data symbols, with their declarations, and what only DWARF describes. */
public final class Variables {
    /** Thousands of merged constants may share an address, and have as many names. */
    private static final int MAX_GUESSES = 16;

    private final List<Variable> variables = new ArrayList<>();
    private final RangeMap owners;

    public Variables(List<Variable> described, SymbolTable symbols, CodeRanges loaded) {
        RangePainter painter = new RangePainter();
        Map<Long, Map<String, Variable>> byStart = new HashMap<>();
        for (Variable variable : described) {
            Map<String, Variable> sharing = byStart.computeIfAbsent(variable.start(), first -> new LinkedHashMap<>(2));
            boolean isFirst = sharing.isEmpty();
            sharing.putIfAbsent(variable.linkageName().toString(), variable);
            if (isFirst && loaded.contains(variable.start()) && symbols.covering(variable.start()) == null) {
                add(variable, painter);
            }
        }
        for (Symbol symbol : symbols.all()) {
            add(declared(symbol, byStart.getOrDefault(symbol.start(), Map.of())), painter);
        }
        owners = painter.finish();
    }

    private void add(Variable variable, RangePainter painter) {
        painter.paint(variable.start(), variable.start() + variable.size(), variables.size());
        variables.add(variable);
    }

    /** Several variables may share an address, so a name takes only its own declaration. */
    private static Variable declared(Symbol symbol, Map<String, Variable> candidates) {
        for (Text name : candidates.isEmpty() ? List.<Text>of() : symbol.names()) {
            if (describedAs(name, candidates) instanceof Variable own) {
                return new Variable(name, symbol.start(), symbol.size(), own.declaration());
            }
        }
        Text file = symbol.file();
        return new Variable(
                symbol.name(), symbol.start(), symbol.size(), file == null ? null : new SourceLocation(file, 0, 0, 0));
    }

    private static @Nullable Variable describedAs(Text symbol, Map<String, Variable> candidates) {
        String name = symbol.toString();
        Variable found = candidates.get(name);
        // gcc calls a function's static variable "name.1", and clang "function.name".
        for (Iterator<String> parts = List.of(name.split("\\.", MAX_GUESSES)).iterator();
                found == null && parts.hasNext(); ) {
            found = candidates.get(parts.next());
        }
        return found != null
                ? found
                : candidates.values().stream()
                        .limit(MAX_GUESSES)
                        .filter(each -> SymbolNames.mayName(symbol, each.linkageName()))
                        .findFirst()
                        .orElse(null);
    }

    public @Nullable Variable at(long address) {
        int index = owners.get(address);
        return index == RangeMap.NONE ? null : variables.get(index);
    }

    /** The next address with another answer; 0 if there is none. */
    public long nextChange(long address) {
        return owners.nextStart(address);
    }
}
