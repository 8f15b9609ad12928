package org.dwarfline.backtrace;

import java.nio.charset.StandardCharsets;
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
    /** Bytes that clues have, from the rarest in logs on. A clue with none of them is found by its first. */
    private static final String RAREST_FIRST = "+#{@<|[(x";

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Clue(byte[] text, int anchor, int readers) {}

    private final Clue[][] byAnchor = new Clue[256][0];

    LinePrefilter(List<FrameReader> readers) {
        Map<String, Integer> clues = new LinkedHashMap<>();
        for (int i = 0; i < readers.size(); i++) {
            for (String clue : readers.get(i).clues()) {
                clues.merge(clue, 1 << i, (some, more) -> some | more);
            }
        }
        clues.forEach((text, wanting) -> {
            int rank = StringUtils.indexOfAny(RAREST_FIRST, text);
            int anchor = rank < 0 ? 0 : text.indexOf(RAREST_FIRST.charAt(rank));
            Clue clue = new Clue(text.getBytes(StandardCharsets.US_ASCII), anchor, wanting);
            byAnchor[text.charAt(anchor)] = ArrayUtils.add(byAnchor[text.charAt(anchor)], clue);
        });
    }

    @Override
    public boolean watches(int b) {
        return byAnchor[b].length > 0;
    }

    @Override
    public int see(byte[] bytes, int start, int at, int end) {
        int readers = 0;
        for (Clue clue : byAnchor[bytes[at] & 0xff]) {
            readers |= at - clue.anchor >= start && isAt(clue.text, bytes, at - clue.anchor, end) ? clue.readers : 0;
        }
        return readers;
    }

    private static boolean isAt(byte[] clue, byte[] bytes, int start, int end) {
        int at = start;
        for (byte wanted : clue) {
            while (wanted == '*' && at < end && (bytes[at] == ' ' || (bytes[at] >= '0' && bytes[at] <= '9'))) {
                at++;
            }
            if (wanted != '*' && (at == end || bytes[at++] != wanted)) {
                return false;
            }
        }
        return true;
    }
}
