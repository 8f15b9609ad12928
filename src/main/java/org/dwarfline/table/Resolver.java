package org.dwarfline.table;

import java.io.IOException;
import java.util.List;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.dwarfline.object.CodeRanges;
import org.dwarfline.object.ElfFile;
import org.dwarfline.object.ElfSymbols;
import org.dwarfline.object.SectionLoader;
import org.dwarfline.object.Symbol;
import org.dwarfline.object.SymbolTable;
import org.dwarfline.shim.Shim;
import org.dwarfline.support.Lazy;
import org.jspecify.annotations.Nullable;

/** The look-up routine: answers from a unit's table, completed from the symbols. Safe for any number of threads. */
public final class Resolver implements AutoCloseable {
    private static final Resolution OUTSIDE_CODE =
            new Resolution(List.of(), new Miss(Miss.Reason.OUTSIDE_CODE, "the address is outside the file's code"));
    private static final Miss NO_DEBUG_FILE = new Miss(Miss.Reason.NO_DEBUG_FILE, "the file has no debug information");
    private static final Miss NO_DEBUG_INFO =
            new Miss(Miss.Reason.NO_DEBUG_INFO, "the debug information has no line for this address");
    private static final Miss FOLDED_CODE =
            new Miss(Miss.Reason.FOLDED_CODE, "the linker folded several functions into this code");

    private final LiveCode live;
    private final @Nullable DebugTables tables;
    private final SymbolNames symbolNames = new SymbolNames();

    /** Reads all that it will need from the file. It uses pure Java if there is a reason why it must. */
    public Resolver(ElfFile file, @Nullable String nativeProblem) throws IOException {
        ElfSymbols symbols = ElfSymbols.read(file);
        live = new LiveCode(
                new CodeRanges(file),
                new Lazy<>(() -> new SymbolTable(symbols, nativeProblem == null ? Shim.demangler() : null)));
        if (!SectionLoader.hasDwarf(file)) {
            tables = null;
        } else if (nativeProblem == null) {
            tables = DebugTables.withLibdw(file, live);
        } else {
            Miss miss = new Miss(Miss.Reason.NATIVE_ABSENT, "the native library is absent: " + nativeProblem);
            tables = DebugTables.inPureJava(file, live, miss);
        }
    }

    public Resolution resolve(long address) {
        Unit unit = tables == null ? null : tables.unitAt(address);
        if (tables == null || unit == null) {
            return live.code().contains(address)
                    ? fromSymbol(live.symbolAt(address), null, tables == null ? NO_DEBUG_FILE : NO_DEBUG_INFO)
                    : OUTSIDE_CODE;
        }
        UnitTable table = tables.table(unit, Detail.USUAL_FUNCTIONS);
        int row = table.rowAt(address);
        if (!table.isInFunction(row)) {
            table = tables.table(unit, Detail.ALL_FUNCTIONS);
            row = table.rowAt(address);
        }
        if (table.isInFunction(row)) {
            Frame[] frames = table.frames(row);
            completeName(frames, unit, address);
            return new Resolution(List.of(frames), miss(table, frames[0].location()));
        }
        SourceLocation location = table.location(row);
        Symbol symbol = live.symbolAt(address);
        if (location != null && symbol != null && symbol.names().size() > 1 && tables.isFolded(unit, symbol.start())) {
            return fromSymbol(null, location, FOLDED_CODE);
        }
        return fromSymbol(symbol, location, miss(table, location));
    }

    public @Nullable SourceLocation locate(long address) {
        Unit unit = tables == null ? null : tables.unitAt(address);
        if (tables == null || unit == null) {
            return null;
        }
        UnitTable table = tables.table(unit, Detail.LINES);
        return table.location(table.rowAt(address));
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
