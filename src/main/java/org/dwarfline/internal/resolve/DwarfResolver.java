package org.dwarfline.internal.resolve;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.apache.commons.lang3.function.FailableLongConsumer;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.internal.locate.DebugFiles;
import org.dwarfline.internal.locate.MissingFiles;
import org.dwarfline.internal.object.CodeRanges;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.object.GoTable;
import org.dwarfline.internal.object.Outline;
import org.dwarfline.internal.object.Symbol;
import org.dwarfline.internal.query.FunctionIndex;
import org.dwarfline.internal.query.LineIndex;
import org.dwarfline.internal.query.UnitScopes;
import org.dwarfline.internal.query.Variables;
import org.dwarfline.internal.symbol.Demangling;
import org.dwarfline.internal.symbol.SymbolNames;
import org.dwarfline.internal.symbol.Symbols;
import org.dwarfline.internal.table.DebugTables;
import org.dwarfline.internal.table.Detail;
import org.dwarfline.internal.table.GoTables;
import org.dwarfline.internal.table.LiveCode;
import org.dwarfline.internal.table.SectionChoice;
import org.dwarfline.internal.table.Sequences;
import org.dwarfline.internal.table.Unit;
import org.dwarfline.internal.table.UnitTable;
import org.dwarfline.model.Account;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Frame;
import org.dwarfline.model.FunctionMatch;
import org.dwarfline.model.LineMatch;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/** The look-up routine: answers from a unit's table, completed from the symbols. Safe for any number of threads. */
public final class DwarfResolver implements Resolver {
    public static final Resolution OUTSIDE_CODE =
            new Resolution(List.of(), new Miss(Miss.Reason.OUTSIDE_CODE, "the address is outside the file's code"));
    private static final Miss NO_DEBUG_INFO =
            new Miss(Miss.Reason.NO_DEBUG_INFO, "the debug information has no line for this address");
    private static final Miss FOLDED_CODE =
            new Miss(Miss.Reason.FOLDED_CODE, "the linker folded several functions into this code");

    // Bytes of memory, as measured on real files.
    private static final int EMPTY_SIZE = 1 << 15;
    private static final int VARIABLE_SIZE = 250;

    private final AtomicLong footprint = new AtomicLong(EMPTY_SIZE);
    /** The part that is indexes for queries, which go when the tables go. */
    private final AtomicLong queriesFootprint = new AtomicLong();

    private final Outline outline;
    private final Symbols symbols;
    private final Lazy<Variables> variables;

    private final Lazy<FunctionIndex> functions = new Lazy<>(this::indexFunctions);
    private final Lazy<LineIndex> lines = new Lazy<>(this::indexLines);
    private final LiveCode live;
    private final CodeRanges loaded;
    private final @Nullable DebugTables tables;
    /** For the Go code that no unit has. */
    private final @Nullable GoTables go;

    private final SymbolNames symbolNames = new SymbolNames();
    private final Account account;
    private final MissingFiles search;
    /** What an answer lacks when no unit has its address. */
    private final Miss withoutUnit;

    /** Runs the search, and reads all that it will need but .dwo files and units on disk. It uses pure Java if there is a reason to. */
    public DwarfResolver(
            DebugFiles files, Supplier<@Nullable String> reasonForPureJava, FailableLongConsumer<IOException> room)
            throws IOException {
        DebugSections sections = files.load(new SectionChoice(() -> reasonForPureJava.get() == null, room)::load);
        String nativeProblem = reasonForPureJava.get();
        outline = files.outline();
        symbols = new Symbols(files.symbols(), nativeProblem == null ? Demangling.SYMBOL : Demangling.NONE, footprint);
        live = new LiveCode(CodeRanges.of(files.layout()), symbols.code);
        loaded = CodeRanges.withData(files.layout());
        Miss nativeAbsent = nativeProblem == null
                ? null
                : new Miss(Miss.Reason.NATIVE_ABSENT, "the native library is absent: " + nativeProblem);
        tables = sections == null ? null : new DebugTables(sections, files, live, nativeAbsent, footprint);
        GoTable goTable = files.goTable();
        go = goTable == null ? null : new GoTables(goTable, footprint);
        variables = new Lazy<>(() -> arrange(tables == null ? List.of() : tables.readVariables()));

        account = files.account();
        search = files.missing();
        Miss noDwarf = files.miss();
        withoutUnit = sections == null && noDwarf != null ? noDwarf : NO_DEBUG_INFO;
    }

    @Override
    public Resolution resolve(long address) {
        Unit unit = tables == null ? null : tables.unitAt(address);
        if (tables == null || unit == null) {
            return live.code().contains(address) ? resolveWithoutUnit(address) : OUTSIDE_CODE;
        }
        try {
            UnitTable table = tables.table(unit, Detail.USUAL_FUNCTIONS, address);
            int row = table.rowAt(address);
            return table.isInFunction(row)
                    ? fromFunction(unit, table, row, address)
                    : resolveThoroughly(tables, knowing(tables, unit, address), address);
        } catch (UncheckedIOException e) {
            // The lines and symbols are in memory.
            return fromSymbol(
                    live.symbolAt(address),
                    line(tables, unit, address),
                    new Miss(Miss.Reason.DAMAGED_UNIT, String.valueOf(e.getMessage())));
        }
    }

    private Resolution resolveWithoutUnit(long address) {
        UnitTable table = go == null ? null : go.tableAt(address);
        if (table != null && table.isInFunction(table.rowAt(address))) {
            Frame[] frames = table.frames(table.rowAt(address));
            return new Resolution(List.of(frames), miss(table, frames[0].location()));
        }
        Miss lack = tables == null ? withoutUnit : tables.missWithoutUnit(withoutUnit);
        return fromSymbol(live.symbolAt(address), null, table == null || table.miss() == null ? lack : table.miss());
    }

    private Resolution resolveThoroughly(DebugTables tables, Unit unit, long address) {
        UnitTable table = tables.table(unit, Detail.ALL_FUNCTIONS, address);
        int row = table.rowAt(address);
        if (table.isInFunction(row)) {
            return fromFunction(unit, table, row, address);
        }
        if (!live.code().contains(address)) {
            return OUTSIDE_CODE;
        }
        SourceLocation location = table.location(row);
        Symbol symbol = live.symbolAt(address);
        boolean mayBeFolded = location != null && !Sequences.isAssembly(location.path());
        if (mayBeFolded && symbol != null && symbol.names().size() > 1 && tables.isFolded(unit, symbol.start())) {
            return fromSymbol(null, location, FOLDED_CODE);
        }
        return fromSymbol(symbol, location, miss(table, location));
    }

    /** The owner, unless it has no line for the address and another unit that claims it has. */
    private static Unit knowing(DebugTables tables, Unit owner, long address) {
        Unit other = line(tables, owner, address) == null ? tables.otherUnitAt(address, owner) : null;
        return other != null && line(tables, other, address) != null ? other : owner;
    }

    private static @Nullable SourceLocation line(DebugTables tables, Unit unit, long address) {
        UnitTable table = tables.table(unit, Detail.LINES, address);
        return table.location(table.rowAt(address));
    }

    Resolution fromFunction(Unit unit, UnitTable table, int row, long address) {
        Frame[] frames = table.frames(row);
        completeName(frames, unit, address);
        return new Resolution(List.of(frames), miss(table, frames[0].location()));
    }

    @Override
    public @Nullable SourceLocation locate(long address) {
        Unit unit = tables == null ? null : tables.unitAt(address);
        if (tables == null || unit == null) {
            UnitTable table = go == null || !live.code().contains(address) ? null : go.tableAt(address);
            return table == null ? null : table.location(table.rowAt(address));
        }
        SourceLocation location = line(tables, unit, address);
        return location != null ? location : line(tables, knowing(tables, unit, address), address);
    }

    /** Searches now for every split unit, if there are any. */
    @Override
    public Account account() {
        return tables == null ? account : tables.complete(account);
    }

    @Override
    public Outline outline() {
        return outline;
    }

    @Override
    public DwarfResolver dwarf() {
        return this;
    }

    @Override
    public long footprint() {
        return footprint.get() + queriesFootprint.get() + (tables == null ? 0 : tables.uncountedFootprint());
    }

    @Override
    public void expect(long[] addresses, boolean isAll) {
        if (tables != null) {
            tables.expect(addresses, isAll);
        }
    }

    @Override
    public long shed() {
        long before = footprint();
        variables.forget();
        functions.forget();
        lines.forget();
        queriesFootprint.set(0);
        if (tables != null) {
            tables.shed();
        }
        return Math.max(0, before - footprint());
    }

    @Override
    public List<String> sources() {
        List<String> sources = new ArrayList<>();
        for (Account.Attempt attempt : account.attempts()) {
            if (attempt.refusal() == null && attempt.part() != Account.Part.SYMBOLS) {
                sources.add(attempt.place());
            }
        }
        return sources;
    }

    /** Go's own table counts, since it has lines and inlined calls too. */
    @Override
    public boolean hasDebugInformation() {
        return tables != null || go != null;
    }

    @Override
    public boolean isLacking() {
        return search.isLacking();
    }

    @Override
    public boolean findsMore() {
        return search.findsMore();
    }

    @Override
    public @Nullable Variable variableAt(long address) {
        return variables.get().at(address);
    }

    private Variables arrange(List<Variable> described) {
        queriesFootprint.addAndGet((long) VARIABLE_SIZE * described.size());
        return new Variables(described, symbols.data.get(), loaded);
    }

    @Override
    public List<AddressRange> symbolsNamed(String name) {
        return symbols.named(name);
    }

    public Map<String, List<AddressRange>> symbolsByName() {
        return symbols.byName.get();
    }

    /** {@code shown} turns the tables' addresses into the user's. */
    public LineMatch addressesOf(String file, int line, LongFunction<Address> shown) {
        return lines.get().find(file, line, shown);
    }

    public List<FunctionMatch> functionsNamed(String name, LongFunction<Address> shown) {
        return functions.get().find(name, shown);
    }

    public Text relativePath(long address, Text path) {
        return tables == null ? path : tables.relativePath(address, path);
    }

    /** Why queries so far may lack results; null if all that they needed was sound. */
    public @Nullable Miss gap() {
        return tables == null ? null : tables.gap();
    }

    public ChangeWalker changes() {
        return new ChangeWalker(this, live, tables, go);
    }

    /** Builds the tables and reads the variables in one pass over the units. {@code progress} hears from 0 to 1. */
    public Lazy<Variables> readAllUnits(DoubleConsumer progress) {
        List<Variable> described = tables == null ? List.of() : tables.readVariablesAndTables(progress);
        return new Lazy<>(() -> new Variables(described, symbols.data.get(), loaded));
    }

    private LineIndex indexLines() {
        return new LineIndex(tables, goTablesInUse());
    }

    private List<UnitTable> goTablesInUse() {
        return go == null ? List.of() : go.all(start -> tables == null || tables.unitAt(start) == null);
    }

    private FunctionIndex indexFunctions() {
        List<UnitScopes> units = Collections.synchronizedList(new ArrayList<>());
        if (tables != null) {
            tables.forEachTable((table, owned, done) -> {
                units.add(new UnitScopes(table, owned));
                queriesFootprint.addAndGet(table.footprint() / 2);
            });
        }
        goTablesInUse().forEach(table -> units.add(new UnitScopes(table, _ -> true)));
        return new FunctionIndex(units, symbols.code.get().all(), this::resolve);
    }

    private static @Nullable Miss miss(UnitTable table, @Nullable SourceLocation location) {
        return table.miss() != null || location != null ? table.miss() : NO_DEBUG_INFO;
    }

    private void completeName(Frame[] frames, Unit unit, long address) {
        Frame outermost = frames[frames.length - 1];
        Subprogram function = outermost.subprogram();
        if (function.linkageName() == null || (unit.mayHaveClasses && SymbolNames.isBare(function))) {
            Symbol symbol = live.symbolAt(address);
            if (symbol != null) {
                frames[frames.length - 1] = new Frame(
                        symbolNames.complete(function, symbol), outermost.location(), false, outermost.startAddress());
            }
        }
    }

    private static Resolution fromSymbol(@Nullable Symbol symbol, @Nullable SourceLocation line, @Nullable Miss miss) {
        if (symbol == null) {
            return new Resolution(
                    line == null ? List.of() : List.of(new Frame(Subprogram.UNKNOWN, line, false, Frame.NO_ADDRESS)),
                    miss);
        }
        Text file = symbol.file();
        SourceLocation location = line != null || file == null ? line : new SourceLocation(file, 0, 0, 0);
        Subprogram function = new Subprogram(symbol.name(), null, null, 0);
        return new Resolution(List.of(new Frame(function, location, false, symbol.start())), miss);
    }

    /** Frees native memory as soon as no table is being built. */
    @Override
    public void close() {
        if (tables != null) {
            tables.close();
        }
    }
}
