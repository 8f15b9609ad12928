package org.dwarfline.backtrace;

import java.util.HexFormat;

/**
 * Runs through text once, finding where lines end and which of them are worth matching patterns against. Nearly all
 * of a log's time is spent here.
 */
final class LinePrefilter {
    /** "+0x" or "[0x": glibc, sanitizers, the JVM and the kernel. */
    static final int OFFSET = 1;

    static final int MARKUP = 2;
    /** "#NN pc". */
    static final int TOMBSTONE = 4;
    /** It ends in hexadecimal digits. */
    static final int BARE = 8;

    /** Bytes that are rare in logs and that every clue has one of. */
    private static final boolean[] IS_NOTABLE = new boolean[256];

    static {
        for (char notable : "\nx#{".toCharArray()) {
            IS_NOTABLE[notable] = true;
        }
    }

    private final boolean wantsBare;
    private int found;

    LinePrefilter(boolean wantsBare) {
        this.wantsBare = wantsBare;
    }

    /** Those of the line that was scanned last. */
    int found() {
        return found;
    }

    /** Returns where the line from {@code start} has its line feed, or {@code end} if it has none yet. */
    int scanLine(byte[] bytes, int start, int end) {
        found = 0;
        int at = nextNotable(bytes, start, end);
        for (; at < end && bytes[at] != '\n'; at = nextNotable(bytes, at + 1, end)) {
            found |= at - start < 2 ? earlyClue(bytes, at, end) : clue(bytes, at, end);
        }
        if (wantsBare && endsInNumber(bytes, start, at)) {
            found |= BARE;
        }
        return at;
    }

    private static int nextNotable(byte[] bytes, int start, int end) {
        boolean[] isNotable = IS_NOTABLE;
        int at = start;
        while (at < end && !isNotable[bytes[at] & 0xff]) {
            at++;
        }
        return at;
    }

    private static int clue(byte[] bytes, int at, int end) {
        if (bytes[at] != 'x') {
            return earlyClue(bytes, at, end);
        }
        return bytes[at - 1] == '0' && (bytes[at - 2] == '+' || bytes[at - 2] == '[') ? OFFSET : 0;
    }

    /** The clues that need no bytes before them. */
    private static int earlyClue(byte[] bytes, int at, int end) {
        if (bytes[at] == '{') {
            return at + 2 < end && bytes[at + 1] == '{' && bytes[at + 2] == '{' ? MARKUP : 0;
        }
        int next = at + 1;
        while (bytes[at] == '#' && next < end && ((bytes[next] >= '0' && bytes[next] <= '9') || bytes[next] == ' ')) {
            next++;
        }
        return next > at + 2 && next + 1 < end && bytes[next] == 'p' && bytes[next + 1] == 'c' ? TOMBSTONE : 0;
    }

    /** In a word that starts with "0x", or in one that is the whole line. */
    private static boolean endsInNumber(byte[] bytes, int start, int end) {
        int last = end;
        while (last > start && (bytes[last - 1] <= ' ' || bytes[last - 1] == ',')) {
            last--;
        }
        int first = last;
        while (first > start && HexFormat.isHexDigit(bytes[first - 1])) {
            first--;
        }
        if (first == last || first == start || (bytes[first - 1] | ' ') == 'x') {
            return first < last;
        }
        // Negative bytes pass too, for the sake of a byte-order mark.
        while (first > start && bytes[first - 1] <= ' ') {
            first--;
        }
        return first == start;
    }
}
