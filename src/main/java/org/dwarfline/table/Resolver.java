package org.dwarfline.table;

import java.io.IOException;
import java.util.List;
import org.dwarfline.locate.DebugFiles;
import org.dwarfline.model.Account;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.dwarfline.object.CodeRanges;
import org.dwarfline.object.DebugSections;
import org.dwarfline.object.Symbol;
import org.dwarfline.object.SymbolSource;
import org.dwarfline.object.SymbolTable;
import org.dwarfline.shim.Shim;
import org.dwarfline.support.Lazy;
import org.jspecify.annotations.Nullable;

/** The look-up routine: answers from a unit's table, completed from the symbols. Safe for any number of threads. */
public final class Resolver implements AutoCloseable {
    public static final Resolution OUTSIDE_CODE =
            new Resolution(List.of(), new Miss(Miss.Reason.OUTSIDE_CODE, "the address is outside the file's code"));
    private static final Miss NO_DEBUG_INFO =
            new Miss(Miss.Reason.NO_DEBUG_INFO, "the debug information has no line for this address");
    private static final Miss FOLDED_CODE =
            new Miss(Miss.Reason.FOLDED_CODE, "the linker folded several functions into this code");

    private final LiveCode live;
    private final @Nullable DebugTables tables;
    private final SymbolNames symbolNames = new SymbolNames();
    private final Account account;
    /** What an answer lacks when no unit has its address. */
    private final Miss withoutUnit;

    /** Runs the search, and reads all that it will need but .dwo files. It uses pure Java if there is a reason to. */
    public Resolver(DebugFiles files, @Nullable String nativeProblem) throws IOException {
        DebugSections sections =
                files.load(nativeProblem == null ? DebugTables::loadForLibdw : DebugTables::loadForPureJava);
        List<SymbolSource> symbols = files.symbols();
        live = new LiveCode(
                new CodeRanges(files.layout()),
                new Lazy<>(() -> new SymbolTable(symbols, nativeProblem == null ? Shim.demangler() : null)));
        Miss nativeAbsent = nativeProblem == null
                ? null
                : new Miss(Miss.Reason.NATIVE_ABSENT, "the native library is absent: " + nativeProblem);
        tables = sections == null ? null : new DebugTables(sections, files, live, nativeAbsent);
        account = files.account();
        Miss noDwarf = files.miss();
        withoutUnit = sections == null && noDwarf != null ? noDwarf : NO_DEBUG_INFO;
    }

    public Resolution resolve(long address) {
        Unit unit = tables == null ? null : tables.unitAt(address);
        if (tables == null || unit == null) {
            return live.code().contains(address) ? fromSymbol(live.symbolAt(address), null, withoutUnit) : OUTSIDE_CODE;
        }
        UnitTable table = tables.table(unit, Detail.USUAL_FUNCTIONS);
        int row = table.rowAt(address);
        return table.isInFunction(row)
                ? fromFunction(unit, table, row, address)
                : resolveThoroughly(tables, knowing(tables, unit, address), address);
    }

    private Resolution resolveThoroughly(DebugTables tables, Unit unit, long address) {
        UnitTable table = tables.table(unit, Detail.ALL_FUNCTIONS);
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
        UnitTable table = tables.table(unit, Detail.LINES);
        return table.location(table.rowAt(address));
    }

    private Resolution fromFunction(Unit unit, UnitTable table, int row, long address) {
        Frame[] frames = table.frames(row);
        completeName(frames, unit, address);
        return new Resolution(List.of(frames), miss(table, frames[0].location()));
    }

    public @Nullable SourceLocation locate(long address) {
        Unit unit = tables == null ? null : tables.unitAt(address);
        if (tables == null || unit == null) {
            return null;
        }
        SourceLocation location = line(tables, unit, address);
        return location != null ? location : line(tables, knowing(tables, unit, address), address);
    }

    /** Searches now for every split unit, if there are any. */
    public Account account() {
        return tables == null ? account : tables.complete(account);
    }

    private static @Nullable Miss miss(UnitTable table, @Nullable SourceLocation location) {
        return table.miss() != null || location != null ? table.miss() : NO_DEBUG_INFO;
    }

    private void completeName(Frame[] frames, Unit unit, long address) {
        Frame outermost = frames[frames.length - 1];
        Subprogram function = outermost.subprogram();
        if (function.linkageName() == null || (unit.manglesNames && SymbolNames.isBare(function))) {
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
