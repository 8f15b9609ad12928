package org.dwarfline.trace;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An event of LTTng's user-space tracer, as any reader can give it.
 *
 * @param name such as "lttng_ust_statedump:bin_info"
 * @param time in any one unit
 * @param vpid the {@code vpid} context, or any number that tells the trace's processes apart
 * @param ip the {@code ip} context
 * @param fields gives a field by name, or null. An integer is a {@code Number}, and a string a {@code CharSequence}.
 *     A build id is a {@code byte[]}, a {@code long[]}, a {@code List} of numbers or a hexadecimal string
 */
public record TraceEvent(String name, long time, long vpid, long ip, Function<String, @Nullable Object> fields) {
    public TraceEvent(String name, long time, long vpid, long ip, Map<String, ?> fields) {
        this(name, time, vpid, ip, fields::get);
    }

    long number(String field, long otherwise) {
        return fields.apply(field) instanceof Number number ? number.longValue() : otherwise;
    }

    boolean has(String field) {
        return fields.apply(field) != null;
    }

    String text(String field) {
        return fields.apply(field) instanceof CharSequence text ? text.toString() : "";
    }

    /** In hexadecimal; empty if it is missing or malformed. No pattern switch, since linking one would slow the start. */
    String buildId() {
        Object id = fields.apply("build_id");
        if (id instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        if (id instanceof CharSequence text) {
            boolean isHex = text.length() % 2 == 0 && text.chars().allMatch(HexFormat::isHexDigit);
            return isHex ? text.toString().toLowerCase(Locale.ROOT) : "";
        }
        List<?> parts = id instanceof long[] numbers
                ? Arrays.stream(numbers).boxed().toList()
                : id instanceof List<?> list ? list : List.of();
        StringBuilder digits = new StringBuilder();
        for (Object part : parts) {
            if (!(part instanceof Number number)) {
                return "";
            }
            HexFormat.of().toHexDigits(digits, number.byteValue());
        }
        return digits.toString();
    }
}
