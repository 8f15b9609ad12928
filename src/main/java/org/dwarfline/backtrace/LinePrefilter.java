package org.dwarfline.backtrace;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.internal.text.LineReader;

/**
 * Tells which readers have a clue in a line, as bits by their index. It watches for each clue's rarest byte, since
 * nearly all of a log's time is spent on lines that have none.
 */
final class LinePrefilter implements LineReader.Watcher {
    /** The bit of a line whose clues may be hidden by colour codes, or by the escapes of JSON. */
    static final int ENCODED = 1 << 31;

    private static final List<String> ENCODINGS =
            List.of("\033[", "#033[", "\\u001b[", "\\u001B[", "\\u002B", "0x%\\n");

    /** Bytes that clues have, from the rarest in logs on. A clue that ends in "0x" is found by that. */
    private static final String RAREST_FIRST = "\033\\+#{<x";

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Clue(byte[] text, int anchor, int readers) {}

    private final Clue[][] byAnchor = new Clue[256][0];
    private final Clue[][] byByteBeforeHex = new Clue[256][0];

    /** For each anchor, the bytes that may come next. One look at it ends nearly all false alarms. */
    private final boolean[][] mayFollow = new boolean[256][];

    LinePrefilter(List<FrameReader> readers) {
        Map<String, Integer> clues = new LinkedHashMap<>();
        ENCODINGS.forEach(clue -> clues.put(clue, ENCODED));
        for (int i = 0; i < readers.size(); i++) {
            for (String clue : readers.get(i).clues()) {
                clues.merge(clue, 1 << i, (some, more) -> some | more);
            }
        }
        mayFollow['x'] = new boolean[256];
        clues.forEach(this::add);
    }

    private void add(String text, int readers) {
        byte[] bytes = text.getBytes(StandardCharsets.US_ASCII);
        if (text.endsWith("0x")) {
            int before = bytes[bytes.length - 3];
            byByteBeforeHex[before] =
                    ArrayUtils.add(byByteBeforeHex[before], new Clue(bytes, bytes.length - 1, readers));
            return;
        }
        int anchor = text.indexOf(RAREST_FIRST.charAt(StringUtils.indexOfAny(RAREST_FIRST, text)));
        int b = bytes[anchor];
        byAnchor[b] = ArrayUtils.add(byAnchor[b], new Clue(bytes, anchor, readers));
        mayFollow[b] = mayFollow[b] != null ? mayFollow[b] : new boolean[256];
        for (int next = 0; next < 256; next++) {
            mayFollow[b][next] |= next == bytes[anchor + 1] || standsFor(bytes[anchor + 1], (byte) next);
        }
    }

    @Override
    public boolean watches(int b) {
        return mayFollow[b] != null;
    }

    /** The bits of a whole line. */
    int scan(byte[] bytes, int start, int end) {
        int readers = 0;
        for (int at = start; at < end; at++) {
            readers |= watches(bytes[at] & 0xff) ? see(bytes, start, at, end) : 0;
        }
        return readers;
    }

    @Override
    public int see(byte[] bytes, int start, int at, int end) {
        int b = bytes[at];
        if (b == 'x' && at - 2 >= start && bytes[at - 1] == '0') {
            Clue[] clues = byByteBeforeHex[bytes[at - 2] & 0xff];
            return clues.length == 0 ? 0 : match(clues, bytes, start, at, end);
        }
        return at + 1 < end && mayFollow[b][bytes[at + 1] & 0xff] ? match(byAnchor[b], bytes, start, at, end) : 0;
    }

    private static int match(Clue[] clues, byte[] bytes, int start, int at, int end) {
        int readers = 0;
        for (Clue clue : clues) {
            readers |= reaches(clue, 1, bytes, at, end) && reaches(clue, -1, bytes, at, start - 1) ? clue.readers : 0;
        }
        return readers;
    }

    /** Whether the clue fits on one side of its anchor. */
    private static boolean reaches(Clue clue, int step, byte[] bytes, int anchor, int limit) {
        int at = anchor + step;
        for (int i = clue.anchor + step; i >= 0 && i < clue.text.length; i += step) {
            byte wanted = clue.text[i];
            if (at == limit || (bytes[at] != wanted && !standsFor(wanted, bytes[at]))) {
                return false;
            }
            do {
                at += step;
            } while (at != limit && standsFor(wanted, bytes[at]));
        }
        return true;
    }

    private static boolean standsFor(byte wildcard, byte b) {
        return switch (wildcard) {
            case ' ' -> b == ' ';
            case '*' -> b >= '0' && b <= '9';
            case '%' -> HexFormat.isHexDigit(b);
            default -> false;
        };
    }
}
