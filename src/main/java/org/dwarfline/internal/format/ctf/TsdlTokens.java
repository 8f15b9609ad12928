package org.dwarfline.internal.format.ctf;

import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.internal.io.FormatException;

/** The tokens of CTF 1.8's metadata language, which are C's. */
final class TsdlTokens {
    private static final String ESCAPES = "abfnrtv";
    private static final String ESCAPED = "\007\b\f\n\r\t\013";

    private enum Kind {
        WORD,
        NUMBER,
        STRING,
        SIGN,
        END
    }

    private final String text;
    private int position;
    private int start;
    private Kind kind = Kind.END;
    private String token = "";

    TsdlTokens(String text) throws FormatException {
        this.text = text;
        advance();
    }

    boolean isAtEnd() {
        return kind == Kind.END;
    }

    boolean isAtOneOf(Set<String> words) {
        return isAtWord() && words.contains(token);
    }

    boolean isAtWord() {
        return kind == Kind.WORD;
    }

    /** Whether this word or sign is next. */
    boolean isAt(String expected) {
        return kind != Kind.STRING && token.equals(expected);
    }

    boolean take(String expected) throws FormatException {
        boolean isThere = isAt(expected);
        if (isThere) {
            advance();
        }
        return isThere;
    }

    void expect(String expected) throws FormatException {
        if (!take(expected)) {
            throw unexpected("'" + expected + "'");
        }
    }

    String word() throws FormatException {
        if (kind != Kind.WORD) {
            throw unexpected("a name");
        }
        return next();
    }

    /** Such as "packet.header". */
    String dottedName() throws FormatException {
        StringBuilder name = new StringBuilder(word());
        while (take(".") || take("->")) {
            name.append('.').append(word());
        }
        return name.toString();
    }

    /** A {@code Long} for a number, and a {@code String} for a name or a string. */
    Object value() throws FormatException {
        return kind == Kind.STRING ? next() : kind == Kind.WORD ? dottedName() : (Object) number();
    }

    long number() throws FormatException {
        boolean isNegative = !take("+") && take("-");
        String digits = StringUtils.stripEnd(token, "uUlL");
        int radix = digits.startsWith("0x") || digits.startsWith("0X") ? 16 : digits.startsWith("0") ? 8 : 10;
        try {
            long value = Long.parseUnsignedLong(digits.substring(radix == 16 ? 2 : 0), radix);
            advance();
            return isNegative ? -value : value;
        } catch (NumberFormatException _) {
            throw unexpected("a number of at most 64 bits");
        }
    }

    FormatException unexpected(String wanted) {
        return new FormatException(
                "expected " + wanted + ", not " + (isAtEnd() ? "the end" : "'" + StringUtils.left(token, 40) + "'"));
    }

    /** That of the next token. */
    long line() {
        return 1 + text.chars().limit(start).filter(c -> c == '\n').count();
    }

    private String next() throws FormatException {
        String taken = token;
        advance();
        return taken;
    }

    private void advance() throws FormatException {
        skipSpace();
        start = position;
        char first = position < text.length() ? text.charAt(position) : 0;
        if (position == text.length()) {
            kind = Kind.END;
        } else if (first == '"' || first == '\'') {
            kind = Kind.STRING;
            token = quoted(first);
            return;
        } else if (isWordPart(first)) {
            kind = first <= '9' ? Kind.NUMBER : Kind.WORD;
            while (position < text.length() && isWordPart(text.charAt(position))) {
                position++;
            }
        } else {
            kind = Kind.SIGN;
            position += text.startsWith("...", position)
                    ? 3
                    : text.startsWith(":=", position) || text.startsWith("->", position) ? 2 : 1;
        }
        token = text.substring(start, position);
    }

    private static boolean isWordPart(char c) {
        return c == '_' || Character.isLetterOrDigit(c);
    }

    private void skipSpace() {
        while (position < text.length()) {
            char c = text.charAt(position);
            if (c == '/' && (text.startsWith("/*", position) || text.startsWith("//", position))) {
                String closer = text.charAt(position + 1) == '*' ? "*/" : "\n";
                int end = text.indexOf(closer, position + 2);
                position = end < 0 ? text.length() : end + closer.length();
            } else if (c <= ' ' || c == '\uFEFF') {
                position++;
            } else {
                return;
            }
        }
    }

    private String quoted(char quote) throws FormatException {
        StringBuilder content = new StringBuilder();
        for (position++; position < text.length(); ) {
            char c = text.charAt(position++);
            if (c == quote) {
                return content.toString();
            }
            content.append(c == '\\' && position < text.length() ? escape() : c);
        }
        throw new FormatException("a string has no end");
    }

    private char escape() {
        char first = text.charAt(position);
        int radix = first == 'x' || first == 'X' ? 16 : 8;
        if (radix == 8 && Character.digit(first, radix) < 0) {
            position++;
            return ESCAPES.indexOf(first) < 0 ? first : ESCAPED.charAt(ESCAPES.indexOf(first));
        }
        int end = Math.min(text.length(), position + 3);
        int value = 0;
        for (position += radix / 16; position < end && Character.digit(text.charAt(position), radix) >= 0; position++) {
            value = value * radix + Character.digit(text.charAt(position), radix);
        }
        return (char) value;
    }
}
