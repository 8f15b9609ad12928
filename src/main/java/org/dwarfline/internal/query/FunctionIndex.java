package org.dwarfline.internal.query;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.internal.object.Symbol;
import org.dwarfline.internal.table.UnitTable;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Frame;
import org.dwarfline.model.FunctionMatch;
import org.dwarfline.model.FunctionMatch.Instance;
import org.dwarfline.model.FunctionMatch.Piece;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** Finds functions by name. Immutable once made. */
public final class FunctionIndex {
    private record Use(UnitScopes unit, int subprogram) {}

    /** One function of the source, which many units may describe, or which only a symbol names. */
    private static final class Function {
        Subprogram subprogram;
        final List<Use> uses = new ArrayList<>(1);

        @Nullable
        AddressRange symbolOnly;

        /** Made on first use, when the subprogram is settled. */
        final Lazy<List<FunctionNames>> names = new Lazy<>(this::spellNames);

        private List<FunctionNames> spellNames() {
            return Stream.of(subprogram.plainName(), subprogram.linkageName())
                    .filter(Objects::nonNull)
                    .map(name -> new FunctionNames(name.demangled().toString()))
                    .toList();
        }

        boolean isNamed(FunctionNames query) {
            for (FunctionNames each : names.get()) {
                if (each.matches(query)) {
                    return true;
                }
            }
            return false;
        }

        Function(Subprogram subprogram) {
            this.subprogram = subprogram;
        }
    }

    private final Map<String, List<Function>> byKey = new HashMap<>();
    private final Map<Text, List<Function>> byLinkageName = new HashMap<>();

    public FunctionIndex(List<UnitScopes> units, List<Symbol> symbols, LongFunction<Resolution> resolver) {
        Map<Subprogram, Function> functions = new HashMap<>();
        for (UnitScopes unit : units) {
            for (int i = 0; i < unit.table.subprogramCount(); i++) {
                if (unit.firstScope(i) != UnitTable.NONE) {
                    functions
                            .computeIfAbsent(unit.table.subprogram(i), this::newFunction)
                            .uses
                            .add(new Use(unit, i));
                }
            }
        }
        for (Symbol symbol : symbols) {
            if (!symbol.isData()) {
                addSymbol(symbol, functions, resolver);
            }
        }
    }

    private Function newFunction(Subprogram subprogram) {
        Function function = new Function(subprogram);
        if (subprogram.linkageName() instanceof Text linkageName) {
            Text plain = subprogram.plainName();
            file(byLinkageName, linkageName, function);
            file(byKey, FunctionNames.key((plain != null ? plain : linkageName.demangled()).toString()), function);
        }
        return function;
    }

    private static <K> void file(Map<K, List<Function>> map, K key, Function function) {
        map.computeIfAbsent(key, first -> new ArrayList<>(1)).add(function);
    }

    /** A symbol is another name for the function that DWARF has there, or else a function of its own. */
    private void addSymbol(Symbol symbol, Map<Subprogram, Function> functions, LongFunction<Resolution> resolver) {
        List<Frame> frames = resolver.apply(symbol.start()).frames();
        Subprogram named =
                frames.isEmpty() ? Subprogram.UNKNOWN : frames.getLast().subprogram();
        Function function = functions.get(named);
        if (function == null) {
            // Its name may have been completed from the symbol.
            function = functions.get(new Subprogram(
                    named.plainName(), named.plainName(), named.declarationFile(), named.declarationLine()));
            if (function != null && named.plainName() != null) {
                function.subprogram = named;
            } else {
                function = null;
            }
        }
        for (Text name : symbol.names()) {
            if (function != null) {
                file(byLinkageName, name, function);
            } else {
                newFunction(new Subprogram(name, null, null, 0)).symbolOnly =
                        new AddressRange(symbol.start(), symbol.start() + symbol.size());
            }
        }
    }

    /** {@code shown} turns the tables' addresses into the user's. */
    public List<FunctionMatch> find(String name, LongFunction<Address> shown) {
        Set<Function> found = new LinkedHashSet<>(byLinkageName.getOrDefault(Text.of(name), List.of()));
        FunctionNames query = new FunctionNames(name);
        for (Function function : byKey.getOrDefault(FunctionNames.key(name), List.of())) {
            if (function.isNamed(query)) {
                found.add(function);
            }
        }
        List<FunctionMatch> matches = new ArrayList<>();
        for (Function function : found) {
            matches.add(new FunctionMatch(function.subprogram, instances(function, shown)));
        }
        matches.sort(Comparator.comparing(match -> entry(match.instances().get(0)), Long::compareUnsigned));
        return List.copyOf(matches);
    }

    private static List<Instance> instances(Function function, LongFunction<Address> shown) {
        List<Instance> instances = new ArrayList<>();
        if (function.symbolOnly != null) {
            instances.add(instance(false, List.of(function.symbolOnly), shown));
        }
        for (Use use : function.uses) {
            UnitScopes unit = use.unit();
            for (int scope = unit.firstScope(use.subprogram());
                    scope != UnitTable.NONE;
                    scope = unit.nextScope(scope)) {
                instances.add(instance(unit.table.caller(scope) != UnitTable.NONE, unit.ranges(scope), shown));
            }
        }
        instances.sort((a, b) -> Long.compareUnsigned(entry(a), entry(b)));
        return List.copyOf(instances);
    }

    private static Instance instance(boolean inlined, List<AddressRange> ranges, LongFunction<Address> shown) {
        Piece[] pieces = new Piece[ranges.size()];
        for (int i = 0; i < pieces.length; i++) {
            pieces[i] = new Piece(
                    shown.apply(ranges.get(i).start()),
                    ranges.get(i).end() - ranges.get(i).start());
        }
        return new Instance(inlined, List.of(pieces));
    }

    private static long entry(Instance instance) {
        return instance.pieces().get(0).start().value();
    }
}
