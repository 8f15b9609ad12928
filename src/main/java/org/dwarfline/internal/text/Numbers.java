package org.dwarfline.internal.text;

import org.apache.commons.lang3.StringUtils;

/** Reads numbers of at most 64 bits. Each method throws {@link NumberFormatException} for anything else. */
public final class Numbers {
    /** Hexadecimal digits, as a group of a pattern. */
    public static final String HEX = "(\\p{XDigit}{1,16})(?!\\w)";

    private Numbers() {}

    /** Hexadecimal digits, with or without "0x" and spaces around them. */
    public static long hex(String text) {
        return parse(text, 16);
    }

    /** Whether a text is only decimal digits, which some writers mean as decimal and others as hexadecimal. */
    public static boolean isAmbiguous(String text) {
        return StringUtils.isNumeric(text.strip());
    }

    /** Digits of a radix, unless "0x" makes them hexadecimal. A decimal number may be signed, as Java writes it. */
    public static long parse(String text, int radix) {
        String digits = text.strip();
        if (digits.length() > 1 && digits.charAt(0) == '0' && (digits.charAt(1) | ' ') == 'x') {
            return Long.parseUnsignedLong(digits, 2, digits.length(), 16);
        }
        return radix == 10 && digits.startsWith("-") ? Long.parseLong(digits) : Long.parseUnsignedLong(digits, radix);
    }
}
