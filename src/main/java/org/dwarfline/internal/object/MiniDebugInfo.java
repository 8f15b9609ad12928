package org.dwarfline.internal.object;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.tukaani.xz.XZInputStream;

/** The symbols that Fedora and Android keep in a stripped file, as an xz-compressed ELF file inside a section. */
public final class MiniDebugInfo {
    public static final String SECTION = ".gnu_debugdata";

    private static final int MAX_SIZE = 256 << 20;
    private static final int DICTIONARY_KIB = 128 << 10;

    private MiniDebugInfo() {}

    public static List<SymbolSource> readSymbols(ObjectFile file, Section section) throws IOException {
        byte[] packed = ObjectFile.readBytes(file.source(), SECTION, section.offset(), section.size());
        try (InputStream in = new XZInputStream(new ByteArrayInputStream(packed), DICTIONARY_KIB)) {
            byte[] image = in.readNBytes(MAX_SIZE);
            if (in.read() >= 0) {
                throw new FormatException("it inflates past the limit of " + MAX_SIZE + " bytes");
            }
            return Formats.open(ByteSource.of(ByteBuffer.wrap(image)), null).readSymbols();
        }
    }
}
