package org.dwarfline.internal.text;

import java.nio.charset.StandardCharsets;

/** A cursor over the words of one request. */
public final class Line {
    /** The most bytes in a request, or in a line that is searched for frames. */
    public static final int MAX_LENGTH = 1 << 16;

    private final byte[] bytes;
    private final int end;
    private int position;
    private long number;

    public Line(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.position = start;
        this.end = end;
        skipSpace();
    }

    public static Line of(String argument) {
        byte[] bytes = argument.getBytes(StandardCharsets.UTF_8);
        return new Line(bytes, 0, bytes.length);
    }

    private static boolean isSpace(byte b) {
        return b == ' ' || (b >= '\t' && b <= '\r');
    }

    private void skipSpace() {
        while (position < end && isSpace(bytes[position])) {
            position++;
        }
    }

    public boolean isAtEnd() {
        return position == end;
    }

    /** Moves past the next word if it is this one. */
    public boolean take(String word) {
        int after = position + word.length();
        if (after > end || (after < end && !isSpace(bytes[after]))) {
            return false;
        }
        for (int i = 0; i < word.length(); i++) {
            if (bytes[position + i] != word.charAt(i)) {
                return false;
            }
        }
        position = after;
        skipSpace();
        return true;
    }

    /** Moves past the start of the next word if it is this. */
    public boolean takePrefix(String prefix) {
        for (int i = 0; i < prefix.length(); i++) {
            if (position + i == end || bytes[position + i] != prefix.charAt(i)) {
                return false;
            }
        }
        position += prefix.length();
        skipSpace();
        return true;
    }

    /** All that is left, without the spaces at its end. */
    public String takeRest() {
        String rest = new String(bytes, position, end - position, StandardCharsets.UTF_8);
        position = end;
        return rest.strip();
    }

    /** The next word, which may be in single or double quotes. */
    public String takeWord() {
        byte quote = isAtEnd() ? 0 : bytes[position];
        boolean quoted = quote == '"' || quote == '\'';
        int start = quoted ? ++position : position;
        while (position < end && (quoted ? bytes[position] != quote : !isSpace(bytes[position]))) {
            position++;
        }
        String word = new String(bytes, start, position - start, StandardCharsets.UTF_8);
        position = Math.min(end, position + 1);
        skipSpace();
        return word;
    }

    /**
     * Moves past the next word if all of it is a number of at most 64 bits, which {@link #number} then returns.
     *
     * @param radix 16; or 10, where a leading zero means octal, as in C. Either way "0x" means hexadecimal.
     */
    public boolean takeNumber(int radix) {
        int at = position;
        int base = radix;
        if (at + 1 < end && bytes[at] == '0') {
            boolean isMarkedHex = (bytes[at + 1] | ' ') == 'x';
            base = isMarkedHex || radix == 16 ? 16 : 8;
            at += isMarkedHex ? 2 : 0;
        }
        int first = at;
        long value = 0;
        for (; at < end && !isSpace(bytes[at]); at++) {
            int digit = digit(bytes[at]);
            if (digit >= base || (value >>> 59 != 0 && overflows(value, base, digit))) {
                return false;
            }
            value = value * base + digit;
        }
        number = value;
        position = at;
        skipSpace();
        return at > first;
    }

    private static int digit(byte b) {
        int letter = b | ' ';
        return b >= '0' && b <= '9' ? b - '0' : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : Integer.MAX_VALUE;
    }

    private static boolean overflows(long value, int base, int digit) {
        return Long.compareUnsigned(value, Long.divideUnsigned(-1L - digit, base)) > 0;
    }

    public long number() {
        return number;
    }
}
