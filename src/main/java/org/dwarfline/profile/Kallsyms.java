package org.dwarfline.profile;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.text.Line;
import org.dwarfline.internal.text.LineReader;
import org.jspecify.annotations.Nullable;

/** A kernel's list of its own functions, as /proc/kallsyms and System.map have it. */
final class Kallsyms {
    /** @param module in brackets; empty for the kernel's own */
    record Symbol(long address, String name, String module, boolean isGlobal) {}

    private final NavigableMap<Long, Symbol> functions = new TreeMap<>(Long::compareUnsigned);
    private long reference;

    private Kallsyms() {}

    /** @param referenceName the symbol whose address shows where the kernel was loaded */
    static Kallsyms read(Path file, String referenceName) throws IOException {
        Kallsyms table = new Kallsyms();
        try (InputStream in = Files.newInputStream(file)) {
            LineReader lines = new LineReader(in, Line.MAX_LENGTH, null);
            for (Line line; (line = lines.nextWords(true)) != null; ) {
                if (line.takeNumber(16)) {
                    table.add(line.number(), line.takeWord(), line.takeWord(), line.takeRest(), referenceName);
                }
            }
        } catch (IOException e) {
            throw FileSource.failure(file, e);
        }
        if (table.reference == 0) {
            throw new IOException(
                    file + ": it has no address for " + referenceName + ", which only a privileged reader is shown");
        }
        return table;
    }

    private void add(long address, String type, String name, String module, String referenceName) {
        if (name.equals(referenceName) && module.isEmpty()) {
            reference = address;
        }
        if (StringUtils.containsOnly(type, "tTwW")) {
            functions.merge(address, new Symbol(address, name, module, type.equals("T")), Kallsyms::better);
        }
    }

    /** Of two names for one function, the one that callers use. */
    private static Symbol better(Symbol one, Symbol other) {
        if (one.isGlobal != other.isGlobal) {
            return one.isGlobal ? one : other;
        }
        return StringUtils.indexOfAnyBut(other.name, "_") < StringUtils.indexOfAnyBut(one.name, "_") ? other : one;
    }

    long reference() {
        return reference;
    }

    /** The last function that starts at or before the address. */
    @Nullable
    Symbol before(long address) {
        Map.Entry<Long, Symbol> entry = functions.floorEntry(address);
        return entry == null ? null : entry.getValue();
    }
}
