package org.dwarfline.internal.table;

import java.util.Locale;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.line.FileTable;
import org.dwarfline.internal.line.LineRows;
import org.dwarfline.internal.object.Symbol;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** The line sequences of one program that may describe live code, ready to be claimed. */
public final class Sequences {
    private final LongList bounds = new LongList();
    private final IntList numbers = new IntList();
    private final IntList origins = new IntList();

    Sequences(LineRows lines, UnitFiles files, LiveCode live) {
        for (int i = 0; i < lines.sequenceCount(); i++) {
            long start = lines.start(i);
            if (live.isLive(start, lines.end(i)) && live.code().contains(lines.end(i) - 1)) {
                int row = lines.firstRow(i);
                Text path = files.path(lines.file(row));
                if (start != 0 || mayBeAtZero(path, live.symbolAt(0))) {
                    bounds.add(start);
                    bounds.add(lines.end(i));
                    numbers.add(i);
                    origins.add(31 * baseNameHash(path) + lines.line(row));
                }
            }
        }
    }

    /** A compiler gives every function a size, so a label without one is in an assembly file. */
    private static boolean mayBeAtZero(@Nullable Text path, @Nullable Symbol symbol) {
        return symbol == null || symbol.size() != 0 || (path != null && isAssembly(path));
    }

    public static boolean isAssembly(Text path) {
        String name = path.toString().toLowerCase(Locale.ROOT);
        return name.endsWith(".s") || name.endsWith(".sx") || name.endsWith(".asm");
    }

    /** Without the directory, which units spell differently for one header. Unlike in {@link FileTable}'s, every byte counts. */
    private static int baseNameHash(@Nullable Text path) {
        int hash = 0;
        for (int i = path == null ? -1 : path.length() - 1; path != null && i >= 0 && path.byteAt(i) != '/'; i--) {
            hash = 31 * hash + path.byteAt(i);
        }
        return hash;
    }

    long footprint() {
        return 24L * numbers.size();
    }

    /** Each sequence claims its addresses under its own number. */
    void claimEach(RangeOwnership claims) {
        for (int i = 0; i < numbers.size(); i++) {
            claims.add(bounds.get(2 * i), bounds.get(2 * i + 1), numbers.get(i), origins.get(i));
        }
    }

    void claimAllFor(int unit, RangeOwnership claims) {
        for (int i = 0; i < numbers.size(); i++) {
            claims.add(bounds.get(2 * i), bounds.get(2 * i + 1), unit, origins.get(i));
        }
    }
}
