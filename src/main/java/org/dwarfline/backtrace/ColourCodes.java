package org.dwarfline.backtrace;

import java.nio.charset.StandardCharsets;

/** Takes a terminal's colour codes out of lines. It works on bytes, since every line of a log may have them. */
final class ColourCodes {
    private byte[] plain = new byte[0];

    static String without(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        ColourCodes codes = new ColourCodes();
        int length = codes.remove(bytes, 0, bytes.length);
        return new String(codes.plain, 0, length, StandardCharsets.UTF_8);
    }

    /** Returns the length of the {@link #result}. */
    int remove(byte[] bytes, int start, int end) {
        plain = plain.length < end - start ? new byte[2 * (end - start)] : plain;
        int length = 0;
        for (int at = start; at < end; ) {
            int codeEnd = bytes[at] == '\033' || bytes[at] == '#' ? codeEnd(bytes, at, end) : at;
            if (codeEnd == at) {
                plain[length++] = bytes[at++];
            } else {
                at = codeEnd;
            }
        }
        return length;
    }

    /** Valid until the next line. */
    byte[] result() {
        return plain;
    }

    /** The start itself, if no code is there. rsyslog writes the escape character as "#033". */
    private static int codeEnd(byte[] bytes, int start, int end) {
        boolean isOctal =
                start + 4 < end && bytes[start + 1] == '0' && bytes[start + 2] == '3' && bytes[start + 3] == '3';
        int at = start + (bytes[start] == '\033' ? 1 : isOctal ? 4 : 0);
        if (at == end || bytes[at++] != '[') {
            return start;
        }
        while (at < end && bytes[at] >= '0' && bytes[at] <= ';') {
            at++;
        }
        return at < end && (bytes[at] == 'm' || bytes[at] == 'K') ? at + 1 : start;
    }
}
