package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** A string or a blob. A value is a {@code byte[]}: for a string in UTF-8, and without its terminator. */
public final class BytesClass extends FieldClass {
    private final @Nullable Length length;
    private final @Nullable Charset encoding;
    private final int unitSize;

    /** With no length it ends at a null character, and with no encoding it is a blob. */
    BytesClass(@Nullable Length length, @Nullable Charset encoding) throws FormatException {
        super(Byte.SIZE, List.of());
        this.length = length;
        this.encoding = encoding;
        unitSize = encoding == null ? 1 : encoding.encode("\0").remaining();
    }

    public boolean isString() {
        return encoding != null;
    }

    @Override
    Object decode(Decoder decoder) throws IOException {
        decoder.bits.align(Byte.SIZE);
        byte[] bytes = length == null ? decoder.bits.terminated(unitSize) : decoder.bits.bytes(length.in(decoder));
        if (encoding == null) {
            return bytes;
        }
        if (length != null) {
            bytes = Arrays.copyOf(bytes, BitReader.nullAt(bytes, 0, bytes.length, unitSize));
        }
        return unitSize == 1 ? bytes : new String(bytes, encoding).getBytes(StandardCharsets.UTF_8);
    }
}
