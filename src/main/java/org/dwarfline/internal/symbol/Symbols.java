package org.dwarfline.internal.symbol;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.internal.object.SymbolSource;
import org.dwarfline.internal.object.SymbolTable;
import org.dwarfline.model.AddressRange;

/** A binary's symbols by address and by name, each arrangement made on first use. */
public final class Symbols {
    public final Lazy<SymbolTable> code;
    public final Lazy<SymbolTable> data;
    /** In the order of addresses, so that an index has the same bytes on any JVM. */
    public final Lazy<Map<String, List<AddressRange>>> byName;

    private final Lazy<OtherSpellings> otherSpellings;

    public Symbols(List<SymbolSource> sources, Demangling demangling, AtomicLong footprint) {
        long size = 0;
        for (SymbolSource source : sources) {
            size += source.size();
        }
        // Each arrangement takes about as much again as the tables that it is made from.
        long arrangementSize = size;
        footprint.addAndGet(size);
        code = new Lazy<>(() -> counted(new SymbolTable(sources, false, demangling), footprint, arrangementSize));
        data = new Lazy<>(() -> counted(new SymbolTable(sources, true, demangling), footprint, arrangementSize / 2));
        byName = new Lazy<>(
                () -> counted(arrangeByName(List.of(code.get(), data.get())), footprint, 3 * arrangementSize));
        otherSpellings = new Lazy<>(
                () -> new OtherSpellings(byName.get(), demangling, () -> footprint.addAndGet(3 * arrangementSize)));
    }

    /** By a linkage name, or else as a backtrace may spell one. */
    public List<AddressRange> named(String name) {
        List<AddressRange> exact = byName.get().get(name);
        return exact != null ? exact : otherSpellings.get().find(name);
    }

    private static <T> T counted(T arrangement, AtomicLong footprint, long size) {
        footprint.addAndGet(size);
        return arrangement;
    }

    private static Map<String, List<AddressRange>> arrangeByName(List<SymbolTable> tables) {
        Map<String, List<AddressRange>> extents = new LinkedHashMap<>();
        for (SymbolTable table : tables) {
            table.forEachName((name, extent) -> {
                List<AddressRange> known = extents.computeIfAbsent(name.toString(), first -> new ArrayList<>(1));
                // Equal symbols are neighbours, the largest last, and a table among the code is in both lists.
                if (!known.isEmpty() && known.getLast().start() == extent.start()) {
                    known.remove(known.size() - 1);
                }
                known.add(extent);
            });
        }
        return extents;
    }
}
