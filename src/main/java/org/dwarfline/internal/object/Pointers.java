package org.dwarfline.internal.object;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;

/** Reads words of a linked file's data as they are after it is loaded at its own addresses. */
final class Pointers {
    private static final int MAX_TABLES = 8;
    private static final long CHAINED_TARGET = (1L << 36) - 1;

    private final ObjectFile file;
    private final int word;

    Pointers(ObjectFile file) {
        this.file = file;
        word = file.addressSize();
    }

    long[] read(String what, long address, int count) throws IOException {
        ByteReader reader = new LoadedImage(file).read(what, address, (long) count * word);
        long[] words = new long[count];
        for (int i = 0; i < count; i++) {
            words[i] = reader.unsigned(word);
        }
        // lld leaves zeros where the loader will put addresses.
        if (file instanceof ElfFile elf) {
            List<Section> tables = elf.dynamicRelocations();
            for (Section table : tables.subList(0, Math.min(tables.size(), MAX_TABLES))) {
                relocate(file.read(table), address, words);
            }
        }
        return words;
    }

    /** In Mach-O's chained fix-ups a word also links to the next, and its target may be relative to the image. */
    long target(long pointer) {
        if (!(file instanceof MachOFile)) {
            return pointer;
        }
        long base = file.segments().stream()
                .filter(Segment::executable)
                .mapToLong(Segment::address)
                .findFirst()
                .orElse(0);
        long target = pointer & CHAINED_TARGET;
        return target < base ? base + target : target;
    }

    /** A relocation that names no symbol is a relative one, on every machine. */
    private void relocate(ByteReader table, long address, long[] words) throws FormatException {
        while (table.remaining() >= 3 * word) {
            long offset = table.unsigned(word) - address;
            long symbol = table.unsigned(word) >>> (word == 8 ? 32 : 8);
            long addend = table.unsigned(word);
            if (symbol == 0 && Unsigned.less(offset, (long) words.length * word) && words[(int) offset / word] == 0) {
                words[(int) offset / word] = addend;
            }
        }
    }
}
