package org.dwarfline.internal.object;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.RadixSort;
import org.dwarfline.internal.collect.RangeMap;
import org.dwarfline.internal.collect.RangePainter;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.SymbolSource.Entry;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/**
 * Finds the symbol that covers an address. A sized symbol covers its size and no more. A label covers up to the next
 * symbol in its section, unless it is inside a sized one. Safe for any number of threads.
 */
public final class SymbolTable {

    private final UnaryOperator<Text> demangler;
    /** By start, then size, then place in the file. The last at an address is preferred, as LLVM prefers it. */
    private final Entry[] entries;

    private final RangeMap owners;
    /** Made on first use. Racing threads make equal, immutable values. */
    private final @Nullable Symbol[] symbols;

    /** Merges the sources. Of equal symbols, that of the later source is preferred. */
    public SymbolTable(List<SymbolSource> sources, boolean variables, UnaryOperator<Text> demangler) {

        this.demangler = demangler;
        entries = sorted(collect(sources, variables));
        owners = paint(entries);
        symbols = new Symbol[entries.length];
    }

    private static List<Entry> collect(List<SymbolSource> sources, boolean variables) {
        List<Entry> entries = new ArrayList<>();
        boolean hasGaps = true;
        for (SymbolSource source : sources) {
            int sound = entries.size();
            try {
                synchronized (source) {
                    source.collect(entries, variables);
                }
                hasGaps &= source.coverage() != SymbolSource.Coverage.ALL_BUT_EXPORTS || entries.size() == sound;
                if (hasGaps && source.coverage() == SymbolSource.Coverage.EXPORTS) {
                    entries.subList(sound, entries.size()).replaceAll(SymbolTable::besideGap);
                }
            } catch (FormatException e) {
                // With some of a table's symbols missing, a label would claim their code.
                entries.subList(sound, entries.size()).clear();
            }
        }
        return entries;
    }

    private static Entry besideGap(Entry entry) {
        return entry.size() == 0 ? entry.withLimit(entry.start() + 1) : entry;
    }

    private static Entry[] sorted(List<Entry> entries) {
        LongList starts = new LongList();
        LongList sizes = new LongList();
        for (Entry entry : entries) {
            starts.add(entry.start());
            sizes.add(entry.name() == Entry.NAMELESS ? 0 : entry.size() + 1);
        }
        int[] order = RadixSort.reorder(RadixSort.order(sizes), starts);
        Entry[] sorted = new Entry[order.length];
        for (int i = 0; i < order.length; i++) {
            sorted[i] = entries.get(order[i]);
        }
        return sorted;
    }

    private static RangeMap paint(Entry[] entries) {
        RangePainter painter = new RangePainter();
        long sizedUntil = 0;
        long limit = 0;
        for (int i = 0; i < entries.length; i++) {
            Entry entry = entries[i];
            long next = i + 1 < entries.length ? entries[i + 1].start() : -1;
            // A label that several tables repeat reaches as far as the fullest of them lets it.
            boolean isRepeated = i > 0 && entries[i - 1].start() == entry.start();
            limit = isRepeated ? Unsigned.max(limit, entry.limit()) : entry.limit();
            if (next == entry.start() || entry.name() == Entry.NAMELESS) {
                continue;
            }
            if (entry.size() != 0) {
                painter.paint(entry.start(), entry.start() + entry.size(), i);
                sizedUntil = Unsigned.max(sizedUntil, entry.start() + entry.size());
            } else if (!Unsigned.less(entry.start(), sizedUntil)) {
                painter.paint(entry.start(), Unsigned.min(next, limit), i);
            }
        }
        return painter.finish();
    }

    public boolean isEmpty() {
        return entries.length == 0;
    }

    public @Nullable Symbol covering(long address) {
        return symbol(owners.get(address));
    }

    /** The next address with another symbol; 0 if there is none. */
    public long nextChange(long address) {
        return owners.nextStart(address);
    }

    /** Each symbol that covers its own start, by address. */
    public List<Symbol> all() {
        List<Symbol> all = new ArrayList<>();
        for (int segment = 0; segment < owners.segmentCount(); segment++) {
            Symbol symbol = symbol(owners.value(segment));
            if (symbol != null && symbol.start() == owners.start(segment)) {
                all.add(symbol);
            }
        }
        return all;
    }

    /** Every readable name, by address, even that of a label inside a function. */
    public void forEachName(BiConsumer<Text, AddressRange> visitor) {
        for (Entry entry : entries) {
            try {
                if (entry.name() != Entry.NAMELESS) {
                    visitor.accept(
                            Text.of(entry.names().stringAt(entry.name())),
                            AddressRange.ofSize(entry.start(), entry.size()));
                }
            } catch (FormatException e) {
                // Nobody can ask for a name that cannot be read.
            }
        }
    }

    private @Nullable Symbol symbol(int index) {
        if (index == RangeMap.NONE) {
            return null;
        }
        Symbol symbol = symbols[index];
        if (symbol == null) {
            symbol = read(index);
            symbols[index] = symbol;
        }
        return symbol;
    }

    private @Nullable Symbol read(int index) {

        Entry entry = entries[index];
        try {
            Set<Text> names = new LinkedHashSet<>();
            for (int i = index; i >= 0 && entries[i].start() == entry.start(); i--) {
                if (entries[i].name() != Entry.NAMELESS && (entries[i].size() == 0) == (entry.size() == 0)) {
                    names.add(Text.name(entries[i].names().stringAt(entries[i].name()), demangler));
                }
            }
            Text file = entry.file() == 0 ? null : Text.of(entry.names().stringAt(entry.file()));
            return new Symbol(List.copyOf(names), entry.start(), entry.size(), entry.isData(), file);
        } catch (FormatException e) {
            return null;
        }
    }
}
