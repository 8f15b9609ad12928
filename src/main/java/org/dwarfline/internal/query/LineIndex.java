package org.dwarfline.internal.query;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.LongFunction;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.RadixSort;
import org.dwarfline.internal.collect.SortedAddresses;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.table.DebugTables;
import org.dwarfline.internal.table.Statements;
import org.dwarfline.internal.table.Unit;
import org.dwarfline.internal.table.UnitTable;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.model.Address;
import org.dwarfline.model.LineMatch;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** Finds the addresses of source lines. It reads only the units that list a file. Safe for any number of threads. */
public final class LineIndex {
    private record Sorted(SortedAddresses lines, LongList addresses) {
        /** The index of the first statement on this line or a later one. */
        int firstFrom(int line) {
            return lines.floor(line - 1L) + 1;
        }
    }

    private static final class SourceFile {
        final Text path;
        final String plainPath;
        final LongList lines = new LongList();
        final LongList addresses = new LongList();
        /** Most files are never asked about. */
        final Lazy<Sorted> sorted = new Lazy<>(this::sort);

        SourceFile(Text path) {
            this.path = path;
            plainPath = plain(path.toString());
        }

        private Sorted sort() {
            LongList sortedLines = new LongList();
            LongList sortedAddresses = new LongList();
            for (int i : RadixSort.order(lines)) {
                sortedLines.add(lines.get(i));
                sortedAddresses.add(addresses.get(i));
            }
            return new Sorted(new SortedAddresses(sortedLines), sortedAddresses);
        }
    }

    private final Map<Text, SourceFile> byPath = new HashMap<>();
    private final Map<String, List<SourceFile>> byBaseName = new HashMap<>();

    private final ConcurrentMap<String, List<SourceFile>> completeByBaseName = new ConcurrentHashMap<>();
    private final ConcurrentMap<Unit, Lazy<Boolean>> additions = new ConcurrentHashMap<>();
    private final @Nullable UnitsByFileName units;
    private final @Nullable DebugTables tables;

    /** {@code others} are tables of code that has no DWARF. */
    public LineIndex(@Nullable DebugTables tables, List<UnitTable> others) {
        this.tables = tables;
        units = tables == null ? null : new UnitsByFileName(tables);
        others.forEach(this::addRows);
    }

    /** Such a table marks no statements, so a copy of a line starts at its first row in a scope. */
    private void addRows(UnitTable table) {
        record Copy(int scope, SourceLocation location) {}
        Set<Copy> copies = new HashSet<>();
        for (int row = 0; row < table.rowCount(); row++) {
            SourceLocation location = table.location(row);
            if (location != null && location.line() > 0 && copies.add(new Copy(table.scopeOf(row), location))) {
                add(location.path(), location.line(), table.rowStart(row));
            }
        }
    }

    /** With all their statements, sorted. */
    private List<SourceFile> filesNamed(String baseName) {
        List<SourceFile> known = completeByBaseName.get(baseName);
        if (known != null) {
            return known;
        }
        List<Unit> listing = units == null ? List.of() : units.having(baseName);
        Parallel.forEach(
                listing.size(),
                i -> additions
                        .computeIfAbsent(
                                listing.get(i),
                                unit -> new Lazy<>(
                                        () -> add(Objects.requireNonNull(tables).statements(unit))))
                        .get());
        synchronized (this) {
            List<SourceFile> files = List.copyOf(byBaseName.getOrDefault(baseName, List.of()));
            files.forEach(file -> file.sorted.get());
            if (!files.isEmpty()) {
                completeByBaseName.put(baseName, files);
            }
            return files;
        }
    }

    private synchronized boolean add(Statements statements) {
        for (int i = 0; i < statements.addresses.size(); i++) {
            if (statements.path(statements.files.get(i)) instanceof Text path) {
                add(path, statements.lines.get(i), statements.addresses.get(i));
            }
        }
        return true;
    }

    private void add(Text path, int line, long address) {
        SourceFile file = byPath.computeIfAbsent(path, this::newFile);
        file.lines.add(line);
        file.addresses.add(address);
    }

    private SourceFile newFile(Text path) {
        SourceFile file = new SourceFile(path);
        byBaseName
                .computeIfAbsent(FileNames.baseName(file.plainPath), first -> new ArrayList<>())
                .add(file);
        return file;
    }

    /** With forward slashes, and without the "." and ".." that a user would not type. */
    private static String plain(String path) {
        Deque<String> names = new ArrayDeque<>();
        for (String name : path.replace('\\', '/').split("/", -1)) {
            if (name.equals("..")) {
                names.pollLast();
            } else if (!name.isEmpty() && !name.equals(".")) {
                names.add(name);
            }
        }
        return (path.startsWith("/") ? "/" : "") + String.join("/", names);
    }

    /** {@code shown} turns the tables' addresses into the user's. */
    public LineMatch find(String file, int line, LongFunction<Address> shown) {
        String wanted = plain(file);
        List<SourceFile> files = new ArrayList<>(filesNamed(FileNames.baseName(wanted)));
        files.removeIf(each -> !each.plainPath.equals(wanted) && !each.plainPath.endsWith("/" + wanted));
        long nearest = Long.MAX_VALUE;
        for (SourceFile each : files) {
            Sorted sorted = each.sorted.get();
            int first = sorted.firstFrom(line);
            nearest = first < sorted.lines().size()
                    ? Math.min(nearest, sorted.lines().get(first))
                    : nearest;
        }
        if (nearest == Long.MAX_VALUE) {
            return new LineMatch(line, false, List.of());
        }
        Map<Long, LineMatch.Copy> copies = new TreeMap<>(Long::compareUnsigned);
        for (SourceFile each : files) {
            Sorted sorted = each.sorted.get();
            for (int i = sorted.firstFrom((int) nearest);
                    i < sorted.lines().size() && sorted.lines().get(i) == nearest;
                    i++) {
                long address = sorted.addresses().get(i);
                copies.put(address, new LineMatch.Copy(shown.apply(address), each.path));
            }
        }
        return new LineMatch((int) nearest, nearest != line, List.copyOf(copies.values()));
    }
}
