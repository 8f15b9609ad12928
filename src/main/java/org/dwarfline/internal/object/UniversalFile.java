package org.dwarfline.internal.object;

import java.io.IOException;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** A universal, or fat, file: one Mach-O file for each of several architectures. */
final class UniversalFile {
    /** A Java class file has the same magic number, and its version, 45 or more, in the place of the count. */
    private static final int MAX_PARTS = 44;

    private UniversalFile() {}

    static MachOFile open(ByteSource source, @Nullable String wanted) throws IOException {
        ByteReader header = ObjectFile.read(source, ByteOrder.BIG_ENDIAN, "the universal header", 0, 8);
        int word = (header.u32() & 1) == 0 ? 4 : 8;
        long count = header.u32();
        if (count > MAX_PARTS) {
            throw new FormatException("this is a Java class file, not native code");
        }
        int entrySize = 8 + 3 * word;
        ByteReader table = ObjectFile.read(source, ByteOrder.BIG_ENDIAN, "the universal header", 8, count * entrySize);
        List<String> present = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            table.seek(i * entrySize);
            String architecture = MachOFile.architecture(table.u32(), table.u32());
            if (wanted == null ? count == 1 : architecture.equals(wanted.equals("aarch64") ? "arm64" : wanted)) {
                long offset = table.unsigned(word);
                long size = table.unsigned(word);
                ObjectFile.requireInside(source, "its part for " + architecture, offset, size);
                return MachOFile.open(source.slice(offset, size));
            }
            present.add(architecture);
        }
        throw new FormatException("this universal file has code for " + String.join(" and ", present)
                + (wanted == null ? "; name one architecture" : ", not for " + wanted));
    }
}
