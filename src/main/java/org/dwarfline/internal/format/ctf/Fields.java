package org.dwarfline.internal.format.ctf;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The decoded fields of one scope of an event or packet, in the order of the type's members. */
public final class Fields {
    private static final long[] NO_INTEGERS = {};

    private final StructClass type;
    /** Null if the type is a {@link FlatStruct}, whose integers are not boxed. */
    private final Object @Nullable [] values;

    private final long[] integers;

    public Fields(StructClass type, Object[] values) {
        this.type = type;
        this.values = values;
        integers = NO_INTEGERS;
    }

    Fields(StructClass type, long[] integers) {
        this.type = type;
        this.integers = integers;
        values = null;
    }

    public StructClass type() {
        return type;
    }

    /** A member whose class is an {@link IntegerClass}. */
    public long integer(int index) {
        return values == null ? integers[index] : (Long) values[index];
    }

    /** A member, in the Java type that its class documents. */
    public Object value(int index) {
        return values == null ? (Object) integers[index] : values[index];
    }

    Object[] values() {
        return values != null ? values : Arrays.stream(integers).boxed().toArray();
    }

    /** A member as a {@code Long}, {@code String}, {@code byte[]}, {@code List} and so on; null if there is none. */
    public @Nullable Object get(String name) {
        int index = type.indexOf(name);
        if (index < 0) {
            return null;
        }
        if (type.member(index).type() instanceof BytesClass bytes && bytes.isString()) {
            return new String((byte[]) value(index), StandardCharsets.UTF_8);
        }
        return value(index) instanceof Object[] elements ? List.of(elements) : value(index);
    }
}
