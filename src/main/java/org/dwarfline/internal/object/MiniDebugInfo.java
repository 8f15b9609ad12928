package org.dwarfline.internal.object;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.tukaani.xz.XZInputStream;

/** The symbols that Fedora and Android keep in a stripped file, as an xz-compressed ELF file inside a section. */
public final class MiniDebugInfo {
    public static final String SECTION = ".gnu_debugdata";

    private static final int MAX_SIZE = 256 << 20;
    private static final int DICTIONARY_KIB = 128 << 10;

    private record Unexported(SymbolSource table) implements SymbolSource {
        @Override
        public Coverage coverage() {
            return Coverage.ALL_BUT_EXPORTS;
        }

        @Override
        public String name() {
            return table.name();
        }

        @Override
        public long size() {
            return table.size();
        }

        @Override
        public void collect(List<Entry> entries, boolean variables) throws FormatException {
            table.collect(entries, variables);
        }
    }

    private MiniDebugInfo() {}

    public static List<SymbolSource> readSymbols(ObjectFile file, Section section) throws IOException {
        byte[] packed = ObjectFile.readBytes(file.source(), SECTION, section.offset(), section.size());
        try (InputStream in = new XZInputStream(new ByteArrayInputStream(packed), DICTIONARY_KIB)) {
            byte[] image = in.readNBytes(MAX_SIZE);
            if (in.read() >= 0) {
                throw new FormatException("it inflates past the limit of " + MAX_SIZE + " bytes");
            }
            List<SymbolSource> tables = new ArrayList<>();
            ObjectFile inner = Formats.open(ByteSource.of(ByteBuffer.wrap(image)), null);
            long distance = inner.outline().distanceTo(file.outline());
            for (SymbolSource table : inner.readSymbolsOf(distance == 0 ? file : inner)) {
                tables.add(new Unexported(MovedSymbols.of(table, distance)));
            }
            return tables;
        }
    }
}
