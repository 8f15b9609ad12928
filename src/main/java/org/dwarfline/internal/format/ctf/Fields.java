package org.dwarfline.internal.format.ctf;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The decoded fields of one scope of an event or packet, in the order of the type's members. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too hot to copy.
public record Fields(StructClass type, Object[] values) {
    /** A member as a {@code Long}, {@code String}, {@code byte[]}, {@code List} and so on; null if there is none. */
    public @Nullable Object get(String name) {
        int index = type.indexOf(name);
        if (index < 0) {
            return null;
        }
        if (type.member(index).type() instanceof BytesClass bytes && bytes.isString()) {
            return new String((byte[]) values[index], StandardCharsets.UTF_8);
        }
        return values[index] instanceof Object[] elements ? List.of(elements) : values[index];
    }
}
