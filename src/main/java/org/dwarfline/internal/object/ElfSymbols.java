package org.dwarfline.internal.object;

import static org.dwarfline.internal.object.ElfSymbolCursor.STT_FILE;
import static org.dwarfline.internal.object.ElfSymbolCursor.STT_NOTYPE;
import static org.dwarfline.internal.object.ElfSymbolCursor.STT_OBJECT;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** Picks, from an ELF symbol table, the entries that name code or variables. */
final class ElfSymbols implements SymbolSource {
    private final Section table;
    private final ElfSymbolCursor symbol;
    private final boolean placed;
    private final boolean linkedByGold;
    private final boolean isZebin;
    private final @Nullable FunctionDescriptors descriptors;

    /** {@code program} is the file itself, or the one that it is the debug file of. */
    ElfSymbols(ElfFile file, Section table, Section names, ObjectFile program) throws IOException {
        this.table = table;
        symbol = new ElfSymbolCursor(file, table, names);
        placed = file.isLinked();
        linkedByGold = file.section(".note.gnu.gold-version") != null;
        isZebin = file.machine() == ElfMachine.INTEL_GT;
        descriptors = FunctionDescriptors.of(file, program);
    }

    @Override
    public String name() {
        return table.name();
    }

    @Override
    public long size() {
        return table.size() + symbol.names.size();
    }

    @Override
    public Coverage coverage() {
        return table.type() == Section.DYNSYM ? Coverage.EXPORTS : Coverage.ALL;
    }

    @Override
    public void collect(List<Entry> entries, boolean variables) throws FormatException {
        int lastFile = linkedByGold ? lastFileEntry() : symbol.count;
        long file = 0;
        for (int index = 0; index < symbol.count; index++) {
            symbol.read(index);
            Section section = symbol.section;
            if (symbol.type == STT_FILE) {
                file = index < lastFile && symbol.names.peek(symbol.name) != 0 ? symbol.name : 0;
            } else if (variables) {
                if (section != null && section.isLoaded() && symbol.type == STT_OBJECT && symbol.size != 0) {
                    entries.add(new Entry(
                            startIn(section),
                            symbol.size,
                            0,
                            symbol.names,
                            symbol.name,
                            symbol.isOwnLocal ? file : 0,
                            true));
                }
            } else if (section != null
                    && (symbol.isFunction() || symbol.type == STT_NOTYPE || symbol.type == STT_OBJECT)) {
                addIfCode(section, symbol.isOwnLocal ? file : 0, entries);
            }
        }
    }

    /** gold puts the symbols that it made local after the last file's own, with nothing between them. */
    private int lastFileEntry() throws FormatException {
        for (int index = symbol.count - 1; index > 0; index--) {
            symbol.read(index);
            if (symbol.type == STT_FILE) {
                return index;
            }
        }
        return 0;
    }

    private long startIn(Section section) {
        return placed ? symbol.value : section.address() + symbol.value;
    }

    private void addIfCode(Section section, long file, List<Entry> entries) throws FormatException {
        long start = startIn(section);
        long limit = section.address() + section.size();
        if (descriptors != null && descriptors.areIn(section)) {
            start = symbol.isFunction() ? descriptors.entryPoint(start) : FunctionDescriptors.NONE;
            limit = start + 1;
            if (start == FunctionDescriptors.NONE) {
                return;
            }
        } else if (!section.holdsCode(start - section.address())) {
            return;
        }
        if (!isAssemblerMark(symbol.name) && !(isZebin && isNamed("_entry"))) {
            entries.add(
                    new Entry(start, symbol.size, limit, symbol.names, symbol.name, file, symbol.type == STT_OBJECT));
        }
    }

    private boolean isNamed(String name) throws FormatException {
        return new String(symbol.names.stringAt(symbol.name), StandardCharsets.UTF_8).equals(name);
    }

    /** No name, a local label, or a mapping symbol: $a, $d or $t with an optional ".suffix", or $x with any. */
    private boolean isAssemblerMark(long name) {
        int first = symbol.names.peek(name);
        int second = symbol.names.peek(name + 1);
        if (first == '$') {
            int third = symbol.names.peek(name + 2);
            return second == 'x' || ((second == 'a' || second == 'd' || second == 't') && (third == 0 || third == '.'));
        }
        return first == 0 || (first == '.' && second == 'L');
    }
}
