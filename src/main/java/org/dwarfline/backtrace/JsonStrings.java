package org.dwarfline.backtrace;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.function.IntUnaryOperator;
import org.apache.commons.lang3.StringUtils;

/**
 * Finds the lines of text in the strings of a line of JSON, and where each ends in the input. No parser tells the latter.
 * A string may hold JSON itself, as when Docker wraps a program's own JSON log.
 */
final class JsonStrings {
    /**
     * Where a quoted line ends.
     *
     * @param offset in the input's buffer
     * @param depth how often it has been quoted
     */
    record End(int offset, int depth) {}

    /** Is given each quoted line. */
    interface Visitor {
        /** {@code isText} tells a line of a string that has line breaks from a mere value. */
        void visit(byte[] utf8, int start, int end, End place, boolean isText, boolean followsBreak);
    }

    private static final int MAX_DEPTH = 3;
    /** Python also writes numbers that JSON has no spelling for. */
    private static final String BETWEEN_STRINGS = "{}[]:, \t0123456789+-.Etruefalsn" + "NaNInfinity";

    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private final byte[] bytes;
    private final IntUnaryOperator inputOffset;
    private final int depth;
    private final Visitor visitor;

    private JsonStrings(byte[] bytes, IntUnaryOperator inputOffset, int depth, Visitor visitor) {
        this.bytes = bytes;
        this.inputOffset = inputOffset;
        this.depth = depth;
        this.visitor = visitor;
    }

    /** Returns false, having visited nothing, if the line is not JSON. */
    static boolean visit(byte[] bytes, int start, int end, Visitor visitor) {
        return isQuoted(bytes, start, end) && new JsonStrings(bytes, offset -> offset, 1, visitor).visit(start, end);
    }

    /** A quick test, which spares most lines the rest. */
    private static boolean isQuoted(byte[] bytes, int start, int end) {
        int last = end - 1;
        while (last > start && (bytes[last] <= ' ' || BETWEEN_STRINGS.indexOf(bytes[last]) >= 0)) {
            last--;
        }
        return last > start && bytes[last] == '"';
    }

    private boolean visit(int start, int end) {
        int first = start;
        while (first < end && bytes[first] != '"') {
            first++;
        }
        if (first == end || !mayLeadJson(start, first) || !isJson(first, end)) {
            return false;
        }
        for (int at = first; at < end; at++) {
            if (bytes[at] == '"') {
                int close = closingQuote(at, end);
                if (close + 1 == end || bytes[close + 1] != ':') {
                    visitString(at + 1, close);
                }
                at = close;
            }
        }
        return true;
    }

    /** An object may follow a log's prefix, unless that may hold the frame. A line of indented JSON may start with a string. */
    private boolean mayLeadJson(int start, int quote) {
        String lead = new String(bytes, start, quote - start, StandardCharsets.ISO_8859_1).strip();
        return lead.isEmpty()
                || (lead.startsWith("[") && StringUtils.containsOnly(lead, BETWEEN_STRINGS))
                || (lead.endsWith("{") && !lead.contains("0x"));
    }

    private boolean isJson(int start, int end) {
        int at = start;
        while (at < end && (bytes[at] == '"' || BETWEEN_STRINGS.indexOf(bytes[at]) >= 0)) {
            at = (bytes[at] == '"' ? closingQuote(at, end) : at) + 1;
        }
        return at == end;
    }

    /** At least {@code end} if there is none. */
    private int closingQuote(int open, int end) {
        int at = open + 1;
        while (at < end && bytes[at] != '"') {
            at += bytes[at] == '\\' ? 2 : 1;
        }
        return at;
    }

    private void visitString(int start, int end) {
        // No escape is shorter than what it stands for.
        byte[] text = new byte[end - start];
        int[] offsets = new int[text.length + 1];
        int length = 0;
        for (int at = start; at < end; ) {
            offsets[length] = at;
            int escape = bytes[at] == '\\' ? ESCAPES.indexOf(bytes[at + 1]) : -1;
            StringBuilder units = isUnicodeEscape(at, end) ? new StringBuilder() : null;
            if (units == null) {
                text[length++] = escape < 0 ? bytes[at] : (byte) ESCAPED.charAt(escape);
                at += escape < 0 ? 1 : 2;
                continue;
            }
            do {
                units.append((char) HexFormat.fromHexDigits(new String(bytes, at + 2, 4, StandardCharsets.US_ASCII)));
                at += 6;
            } while (units.length() == 1 && Character.isHighSurrogate(units.charAt(0)) && isUnicodeEscape(at, end));
            int from = offsets[length];
            for (byte b : units.toString().getBytes(StandardCharsets.UTF_8)) {
                offsets[length] = from;
                text[length++] = b;
            }
        }
        offsets[length] = end;
        visitLines(text, length, offset -> inputOffset.applyAsInt(offsets[offset]));
    }

    private boolean isUnicodeEscape(int at, int end) {
        boolean fits = bytes[at] == '\\' && at + 6 <= end && bytes[at + 1] == 'u';
        for (int i = 2; fits && i < 6; i++) {
            fits = HexFormat.isHexDigit(bytes[at + i]);
        }
        return fits;
    }

    private void visitLines(byte[] text, int length, IntUnaryOperator offsets) {
        JsonStrings inner = new JsonStrings(text, offsets, depth + 1, visitor);
        for (int start = 0, at = 0; start < length; at++) {
            if (at == length || text[at] == '\n') {
                int end = at > start && text[at - 1] == '\r' ? at - 1 : at;
                if (depth == MAX_DEPTH || !isQuoted(text, start, end) || !inner.visit(start, end)) {
                    visitor.visit(
                            text,
                            start,
                            end,
                            new End(offsets.applyAsInt(end), depth),
                            start > 0 || at < length,
                            start > 0);
                }
                start = at + 1;
            }
        }
    }
}
