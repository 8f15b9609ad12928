package org.dwarfline.internal.text;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Splits input into lines, which end in LF, CRLF or CR. Unlike the JDK's readers it keeps bytes, and can tell whether a
 * line is ready. Lines stay where they are in {@link #bytes} until {@link #discard}.
 */
public final class LineReader {
    /** Looks at some of the bytes while a line's end is searched for, which spares it a pass of its own. */
    public interface Watcher {
        /** How far past a byte it may look. */
        int REACH = 64;

        /** It may watch control characters, and up to six other bytes of ASCII. */
        boolean watches(int b);

        /** Returns bits for {@link #findings}. The line starts at {@code start}, and the input so far ends at {@code end}. */
        int see(byte[] bytes, int start, int at, int end);
    }

    private static final int READ_SIZE = 1 << 17;
    private static final int KEPT_BEFORE = 2048;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final int MAX_WATCHED = 6;

    // Each printable byte that is watched, eight times over. C1 would not unroll a loop over an array of them.
    private final long watched0;
    private final long watched1;
    private final long watched2;
    private final long watched3;
    private final long watched4;
    private final long watched5;

    private final InputStream in;
    private final int maxLength;
    private final @Nullable Watcher watcher;
    private final boolean[] isNotable = new boolean[256];

    private byte[] bytes = new byte[2 * READ_SIZE];
    private int filled;
    private boolean hasEnded;

    /** Where the search for the next line's end goes on. */
    private int searched;

    private boolean isUnderWay;

    /** Whether the last line's CR was the last byte at hand, so that its LF may be still to come. */
    private boolean awaitsLineFeed;

    // The current line.
    private int start;
    private int end;
    private int position;
    private long number;
    private int findings;
    private boolean isPiece;
    private boolean goesOn;

    /** A line of more than {@code maxLength} bytes comes in pieces. */
    public LineReader(InputStream in, int maxLength, @Nullable Watcher watcher) {
        this.in = in;
        this.maxLength = maxLength;
        this.watcher = watcher;
        for (int b = 0; b < isNotable.length; b++) {
            isNotable[b] = b == '\n' || b == '\r' || (watcher != null && watcher.watches(b));
        }
        long[] watched = new long[MAX_WATCHED];
        for (int b = ' ', count = 0; b < 0x80; b++) {
            if (isNotable[b]) {
                watched[count++] = b * ONES;
            }
        }
        watched0 = watched[0];
        watched1 = watched[1];
        watched2 = watched[2];
        watched3 = watched[3];
        watched4 = watched[4];
        watched5 = watched[5];
    }

    /** Moves to the next line. Returns false at the end, or if it has not arrived and may not be waited for. */
    public boolean next(boolean mayWait) throws IOException {
        findings = isUnderWay ? findings : 0;
        isUnderWay = true;
        for (int at = lineEnd(); ; at = lineEnd()) {
            boolean mayBeHalfOfEnding = at + 1 == filled && bytes[at] == '\r' && !hasEnded && in.available() > 0;
            if (!mayBeHalfOfEnding
                    && (at < filled || at - position > maxLength || (hasEnded && (at > position || goesOn)))) {
                take(at);
                return true;
            }
            searched = at - Watcher.REACH;
            if (hasEnded || (!mayWait && in.available() == 0)) {
                return false;
            }
            read();
        }
    }

    private int lineEnd() {
        int at = nextNotable(Math.max(position, searched));
        for (; at < filled && bytes[at] != '\n' && bytes[at] != '\r'; at = nextNotable(at + 1)) {
            findings |= watcher == null ? 0 : watcher.see(bytes, position, at, filled);
        }
        return at;
    }

    /**
     * Tests eight bytes at once, for control characters and for each watched byte. A subtraction borrows only above a
     * byte that matches, so the lowest mark is exact.
     */
    private int nextNotable(int from) {
        byte[] text = bytes;
        int at = from;
        for (int limit = filled - Long.BYTES; at <= limit; ) {
            long word = (long) WORDS.get(text, at);
            long marks = (word - ' ' * ONES)
                    | ((word ^ watched0) - ONES)
                    | ((word ^ watched1) - ONES)
                    | ((word ^ watched2) - ONES)
                    | ((word ^ watched3) - ONES)
                    | ((word ^ watched4) - ONES)
                    | ((word ^ watched5) - ONES);
            marks &= ~word & HIGH_BITS;
            if (marks == 0) {
                at += Long.BYTES;
            } else {
                // Moves the lowest mark's number into the top byte.
                at += (int) ((((marks & -marks) >>> 7) * 0x0001020304050607L) >>> 56);
                if (isNotable[text[at] & 0xff]) {
                    return at;
                }
                at++;
            }
        }
        while (at < filled && !isNotable[text[at] & 0xff]) {
            at++;
        }
        return at;
    }

    private void take(int at) {
        boolean isMarked = !goesOn
                && at - position >= 3
                && bytes[position] == (byte) 0xef
                && bytes[position + 1] == (byte) 0xbb
                && bytes[position + 2] == (byte) 0xbf;
        start = isMarked ? position + 3 : position;
        end = at;
        number += goesOn ? 0 : 1;
        isPiece = goesOn || end - position > maxLength;
        goesOn = at == filled && !hasEnded;
        boolean isReturn = at < filled && bytes[at] == '\r';
        awaitsLineFeed = isReturn && at + 1 == filled;
        position = Math.min(filled, at + (isReturn && !awaitsLineFeed && bytes[at + 1] == '\n' ? 2 : 1));
        searched = position;
        isUnderWay = false;
    }

    private void read() throws IOException {
        if (bytes.length - filled < READ_SIZE / 2) {
            bytes = Arrays.copyOf(bytes, 2 * bytes.length);
        }
        int count = in.read(bytes, filled, Math.min(READ_SIZE, bytes.length - filled));
        hasEnded = count < 0;
        position += awaitsLineFeed && count > 0 && bytes[filled] == '\n' ? 1 : 0;
        awaitsLineFeed &= count == 0;
        filled += Math.max(0, count);
    }

    /** Lets the lines so far go, and the rest move. */
    public void discard() {
        int dropped = position - KEPT_BEFORE;
        if (dropped > READ_SIZE / 2 && dropped > filled - position) {
            System.arraycopy(bytes, dropped, bytes, 0, filled - dropped);
            position -= dropped;
            searched -= dropped;
            filled -= dropped;
        }
    }

    /** The words of the next line, valid until the next call; null where {@link #next} is false. A line that is too long has none. */
    public @Nullable Line nextWords(boolean mayWait) throws IOException {
        do {
            discard();
            if (!next(mayWait)) {
                return null;
            }
        } while (goesOn);
        return new Line(bytes, isPiece ? end : start, end);
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Where the line starts, after any byte-order mark. */
    public int start() {
        return start;
    }

    /** Where its ending starts. */
    public int end() {
        return end;
    }

    /** Where the next line starts. */
    public int position() {
        return position;
    }

    /** From 1. The pieces of a line have one number. */
    public long number() {
        return number;
    }

    /** Whether it is a piece of a line that is too long. */
    public boolean isPiece() {
        return isPiece;
    }

    public int findings() {
        return findings;
    }

    public boolean hasEnded() {
        return hasEnded;
    }

    /** The last few lines before a place, even if they have been discarded. */
    public String textBefore(int place) {
        int from = Math.max(0, place - KEPT_BEFORE);
        return new String(bytes, from, place - from, StandardCharsets.UTF_8);
    }
}
