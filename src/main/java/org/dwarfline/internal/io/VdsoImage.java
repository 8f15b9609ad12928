package org.dwarfline.internal.io;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.AddressRange;

/** Reads the vDSO, which is in no file, from a process's memory. */
public final class VdsoImage {
    private static final int MAX_SIZE = 1 << 20;
    private static final Pattern MAPPING = Pattern.compile("(?m)^(\\p{XDigit}+)-(\\p{XDigit}+) [^/\\n]* \\[vdso]$");

    private VdsoImage() {}

    public static ByteBuffer ofThisProcess() throws IOException {
        Path folder = Path.of("/proc/self");
        Matcher range = MAPPING.matcher(Files.readString(folder.resolve("maps"), StandardCharsets.ISO_8859_1));
        if (!range.find()) {
            throw new IOException("the process has no vDSO");
        }
        return read(folder, new AddressRange(Numbers.hex(range.group(1)), Numbers.hex(range.group(2))));
    }

    /** That of the process with this folder in /proc. */
    public static ByteBuffer read(Path folder, AddressRange range) throws IOException {
        byte[] image = new byte[(int) Unsigned.min(MAX_SIZE, range.end() - range.start())];
        try (RandomAccessFile memory =
                new RandomAccessFile(folder.resolve("mem").toFile(), "r")) {
            memory.seek(range.start());
            memory.readFully(image);
        }
        return ByteBuffer.wrap(image);
    }
}
