package org.dwarfline.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.dwarfline.model.Variable;
import org.dwarfline.object.CodeRanges;
import org.dwarfline.object.Symbol;
import org.dwarfline.object.SymbolTable;
import org.dwarfline.support.RangeMap;
import org.dwarfline.support.RangePainter;
import org.jspecify.annotations.Nullable;

/** A binary's variables by address: its data symbols, with their declarations, and what only DWARF describes. */
public final class Variables {
    private final List<Variable> variables = new ArrayList<>();
    private final RangeMap owners;

    Variables(List<Variable> described, SymbolTable symbols, CodeRanges loaded) {
        RangePainter painter = new RangePainter();
        Map<Long, List<Variable>> byStart = new HashMap<>();
        for (Variable variable : described) {
            List<Variable> sharing = byStart.computeIfAbsent(variable.start(), first -> new ArrayList<>(1));
            sharing.add(variable);
            if (sharing.size() == 1
                    && loaded.contains(variable.start())
                    && symbols.covering(variable.start()) == null) {
                add(variable, painter);
            }
        }
        for (Symbol symbol : symbols.all()) {
            add(declared(symbol, byStart.getOrDefault(symbol.start(), List.of())), painter);
        }
        owners = painter.finish();
    }

    private void add(Variable variable, RangePainter painter) {
        painter.paint(variable.start(), variable.start() + variable.size(), variables.size());
        variables.add(variable);
    }

    /** Several variables may share an address, so a name takes only its own declaration. */
    private static Variable declared(Symbol symbol, List<Variable> candidates) {
        for (Text name : symbol.names()) {
            for (Variable candidate : candidates) {
                // clang calls a function's static variable "function.name".
                if (SymbolNames.mayName(name, candidate.linkageName())
                        || name.toString().contains("." + candidate.linkageName())) {
                    return new Variable(name, symbol.start(), symbol.size(), candidate.declaration());
                }
            }
        }
        Text file = symbol.file();
        return new Variable(
                symbol.name(), symbol.start(), symbol.size(), file == null ? null : new SourceLocation(file, 0, 0, 0));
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
