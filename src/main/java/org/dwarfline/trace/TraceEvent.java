package org.dwarfline.trace;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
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

    String text(String field) {
        return fields.apply(field) instanceof CharSequence text ? text.toString() : "";
    }

    /** In hexadecimal; empty if it is missing or malformed. */
    String buildId() {
        return switch (fields.apply("build_id")) {
            case byte[] bytes -> HexFormat.of().formatHex(bytes);
            case long[] numbers -> hex(Arrays.stream(numbers).boxed().toList());
            case List<?> parts when parts.stream().allMatch(Number.class::isInstance) -> hex(parts);
            case CharSequence text
            when text.length() % 2 == 0 && text.chars().allMatch(HexFormat::isHexDigit) ->
                text.toString().toLowerCase(Locale.ROOT);
            case null, default -> "";
        };
    }

    private static String hex(List<?> bytes) {
        return bytes.stream()
                .map(part -> HexFormat.of().toHexDigits(((Number) part).byteValue()))
                .collect(Collectors.joining());
    }
}
