package org.dwarfline.internal.object;

import java.util.List;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;

/** A symbol table that is in memory, and is parsed only if a look-up needs it. */
public interface SymbolSource {
    /**
     * A symbol that names code or a variable.
     *
     * @param limit how far it may reach if it has no size
     * @param name an offset into {@code names}, or {@link #NAMELESS}
     * @param file the offset of its source file's name, or 0
     */
    record Entry(long start, long size, long limit, ByteReader names, long name, long file, boolean isData) {
        /** A function that is known to start here, which only ends the label before it. */
        static final long NAMELESS = -1;

        Entry movedBy(long distance) {
            return new Entry(start + distance, size, limit + distance, names, name, file, isData);
        }

        Entry withLimit(long newLimit) {
            return new Entry(start, size, newLimit, names, name, file, isData);
        }
    }

    /** Which functions a table lists. Between exported ones lie others, so a label there covers only its first byte. */
    enum Coverage {
        ALL,
        EXPORTS,
        /** Together with the exports, these leave no gaps. */
        ALL_BUT_EXPORTS
    }

    default Coverage coverage() {
        return Coverage.ALL;
    }

    /** Such as ".symtab". */
    String name();

    /** The bytes of its entries and names. */
    long size();

    /** Adds the entries for code, or those for variables, in the table's order. One thread at a time calls this. */
    void collect(List<Entry> entries, boolean variables) throws FormatException;
}
