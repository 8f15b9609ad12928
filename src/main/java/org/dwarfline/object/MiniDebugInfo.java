package org.dwarfline.object;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.dwarfline.bytes.ByteSource;
import org.dwarfline.bytes.FormatException;
import org.tukaani.xz.XZInputStream;

/** The symbols that Fedora and Android keep in a stripped file, as an xz-compressed ELF file inside a section. */
public final class MiniDebugInfo {
    public static final String SECTION = ".gnu_debugdata";

    private static final int LARGEST = 256 << 20;
    private static final int DICTIONARY_KIB = 128 << 10;

    private MiniDebugInfo() {}

    public static List<SymbolSource> readSymbols(ObjectFile file, Section section) throws IOException {
        byte[] packed = ObjectFile.readBytes(file.source(), SECTION, section.offset(), section.size());
        try (InputStream in = new XZInputStream(new ByteArrayInputStream(packed), DICTIONARY_KIB)) {
            byte[] image = in.readNBytes(LARGEST);
            if (in.read() >= 0) {
                throw new FormatException("it inflates past the limit of " + LARGEST + " bytes");
            }
            return Formats.open(ByteSource.of(ByteBuffer.wrap(image)), null).readSymbols();
        }
    }
}
