package org.dwarfline.internal.format.ctf;

import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** The entries between the braces of a trace, stream, event, clock, integer and so on. */
final class TsdlBlock {
    /** Each is a {@code Long}, a {@code String} or a {@link FieldClass}. */
    final Map<String, Object> entries = new HashMap<>();

    long number(String name, long otherwise) throws FormatException {
        if (entries.getOrDefault(name, otherwise) instanceof Long number) {
            return number;
        }
        throw new FormatException(name + " is not a number");
    }

    String text(String name, String otherwise) {
        return entries.getOrDefault(name, otherwise).toString();
    }

    @Nullable
    StructClass struct(String name) throws FormatException {
        Object entry = entries.get(name);
        if (entry != null && !(entry instanceof StructClass)) {
            throw new FormatException(name + " is not a structure");
        }
        return (StructClass) entry;
    }

    /** Null for that of the trace. */
    @Nullable
    ByteOrder byteOrder() throws FormatException {
        return switch (text("byte_order", "native")) {
            case "native" -> null;
            case "le" -> ByteOrder.LITTLE_ENDIAN;
            case "be", "network" -> ByteOrder.BIG_ENDIAN;
            default -> throw unknown("byte_order");
        };
    }

    FormatException unknown(String name) {
        return new FormatException("unknown " + name + " '" + text(name, "") + "'");
    }
}
