package org.dwarfline.model;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A name or path from a binary, kept as bytes so that it can be written out without becoming a {@code String}.
 *
 * <p>Control characters are replaced by {@code \xNN}, so no text can break a line or steer a terminal.
 */
public final class Text {
    /** A demangler that knows the styles. As a plain operator it uses {@link DemanglingStyle#AUTO}. */
    public interface Demangler extends UnaryOperator<Text> {
        /** Returns the name itself if the style cannot read it. */
        Text demangled(Text name, DemanglingStyle style);
    }

    private record Styled(DemanglingStyle style, Text text) {}

    private final byte[] bytes;
    private final @Nullable UnaryOperator<Text> demangler;

    // Racing threads compute equal, immutable values, so these need no lock.
    private @Nullable String string;
    private @Nullable Text demangled;
    private @Nullable Styled styled;
    private @Nullable String shortName;
    private int hash;

    private Text(byte[] bytes, @Nullable UnaryOperator<Text> demangler) {
        this.bytes = bytes;
        this.demangler = demangler;
    }

    /** Takes ownership of the array. */
    public static Text of(byte[] utf8) {
        return name(utf8, null);
    }

    public static Text of(String string) {
        return of(string.getBytes(StandardCharsets.UTF_8));
    }

    /** A name that the demangler, if there is one, makes readable on first request. Takes ownership of the array. */
    public static Text name(byte[] utf8, @Nullable UnaryOperator<Text> demangler) {
        for (int i = 0; i < utf8.length; i++) {
            // Most bytes are printable ASCII, and a byte past that is negative.
            if ((utf8[i] < ' ' || utf8[i] == 0x7f) && isControl(utf8, i)) {
                return new Text(escape(utf8), demangler);
            }
        }
        return new Text(utf8, demangler);
    }

    private static boolean isControl(byte[] utf8, int at) {
        return (utf8[at] & 0xe0) == 0
                || utf8[at] == 0x7f
                || startsWideControl(utf8, at)
                || (at > 0 && startsWideControl(utf8, at - 1));
    }

    /** U+0080 to U+009F, which terminals obey too. */
    private static boolean startsWideControl(byte[] utf8, int at) {
        return utf8[at] == (byte) 0xc2 && at + 1 < utf8.length && (utf8[at + 1] & 0xe0) == 0x80;
    }

    private static byte[] escape(byte[] raw) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < raw.length; i++) {
            if (isControl(raw, i)) {
                escaped.append("\\x").append(HexFormat.of().toHexDigits(raw[i]));
            } else {
                escaped.append((char) (raw[i] & 0xff));
            }
        }
        return escaped.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    /** The readable form of a C++, Rust or D name. Any other text, and every name in pure Java, is its own. */
    public Text demangled() {
        Text readable = demangled;
        if (readable == null) {
            readable = demangler == null ? this : demangler.apply(this);
            demangled = readable;
        }
        return readable;
    }

    /** The readable form in a style. Only the latest style's is kept for the next call, besides the default's. */
    public Text demangled(DemanglingStyle style) {
        if (style == DemanglingStyle.NONE) {
            return this;
        }
        Styled known = styled;
        if (known == null || known.style != style) {
            if (style == DemanglingStyle.AUTO || !(demangler instanceof Demangler styles)) {
                return demangled();
            }
            known = new Styled(style, styles.demangled(this, style));
            styled = known;
        }
        return known.text;
    }

    String shortName() {
        String known = shortName;
        if (known == null) {
            known = ShortNames.of(toString(), demangled().toString());
            shortName = known;
        }
        return known;
    }

    /** The number of bytes. */
    public int length() {
        return bytes.length;
    }

    public byte byteAt(int index) {
        return bytes[index];
    }

    public void copyTo(byte[] target, int offset) {
        System.arraycopy(bytes, 0, target, offset, bytes.length);
    }

    public byte[] toBytes() {
        return bytes.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Text text && Arrays.equals(bytes, text.bytes);
    }

    @Override
    public int hashCode() {
        int known = hash;
        if (known == 0) {
            known = Arrays.hashCode(bytes);
            hash = known;
        }
        return known;
    }

    /** The bytes read as UTF-8. */
    @Override
    public String toString() {
        String decoded = string;
        if (decoded == null) {
            decoded = new String(bytes, StandardCharsets.UTF_8);
            string = decoded;
        }
        return decoded;
    }
}
