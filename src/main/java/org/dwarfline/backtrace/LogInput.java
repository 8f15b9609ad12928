package org.dwarfline.backtrace;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.PromptPushback;
import org.dwarfline.internal.io.TextInput;
import org.dwarfline.internal.object.ProgramHeaders;

/** Opens a log, and refuses a binary file that was given in place of one. */
final class LogInput {
    private static final int HEAD_SIZE = 512;

    /** Of 32 bytes, a binary file has 3 or more control characters on average, and a damaged log next to none. */
    private static final int BYTES_PER_CONTROL = 32;

    private static final List<Map.Entry<String, String>> SIGNATURES = List.of(
            Map.entry("\177ELF", "an ELF file"),
            Map.entry("\317\372\355\376", "a Mach-O file"),
            Map.entry("\312\376\272\276", "a universal Mach-O file or a Java class"),
            Map.entry("MZ\220\0", "a PE file"),
            Map.entry("MZx\0", "a PE file"),
            Map.entry("MDMP\223\247", "a minidump"),
            Map.entry("PERFILE2", "a perf recording"),
            Map.entry("LPKSHHRH", "a systemd journal"),
            Map.entry("PK\3\4", "a zip archive"),
            Map.entry("\3757zXZ", "an xz file"),
            Map.entry("BZh91AY", "a bzip2 file"));

    private LogInput() {}

    /** It waits for no more than the first line. */
    static InputStream open(InputStream raw) throws IOException {
        PushbackInputStream in;
        byte[] head = new byte[HEAD_SIZE];
        int length = 0;
        try {
            in = new PromptPushback(TextInput.open(raw), HEAD_SIZE);
            for (int count = 0;
                    count >= 0 && length < HEAD_SIZE && (length == 0 || in.available() > 0);
                    length += Math.max(0, count)) {
                count = in.read(head, length, length == 0 ? 1 : Math.min(HEAD_SIZE - length, in.available()));
            }
        } catch (IOException e) {
            throw new NotTextException(String.valueOf(e.getMessage()), false, e);
        }
        if (ProgramHeaders.isCore(ByteSource.of(ByteBuffer.wrap(head, 0, length).slice()))) {
            throw new NotTextException("it is a core dump, not text", true, null);
        }
        String text = new String(head, 0, length, StandardCharsets.ISO_8859_1);
        for (Map.Entry<String, String> signature : SIGNATURES) {
            if (text.startsWith(signature.getKey())) {
                throw new NotTextException("it is " + signature.getValue() + ", not text", false, null);
            }
        }
        // A log that was cut short while it was written to starts with zeros.
        if (text.chars()
                        .filter(c -> c > 0 && c < ' ' && (c < '\7' || c > '\r') && c != '\033')
                        .count()
                > HEAD_SIZE / BYTES_PER_CONTROL) {
            throw new NotTextException("it is a binary file, not text", false, null);
        }
        in.unread(head, 0, length);
        return in;
    }
}
