package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/**
 * A part of a JSON text, whose errors say which. A property that is absent is a value too.
 *
 * @param key the property that it is, or is an element of
 * @param content a map, list, string or long; null if it is absent or null; the token of anything else
 */
record JsonValue(String key, @Nullable Object content) {
    /** Each level of a field class takes three of JSON. */
    private static final int MAX_DEPTH = 4 * FieldClass.MAX_DEPTH;

    static List<JsonValue> parseAll(String text) throws IOException {
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .build())
                .build();
        List<JsonValue> values = new ArrayList<>();
        try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), text)) {
            while (parser.nextToken() != null) {
                values.add(parse(parser, "a fragment"));
            }
        } catch (JacksonException e) {
            throw new FormatException("fragment " + (values.size() + 1) + ": " + e.getOriginalMessage());
        }
        return values;
    }

    private static JsonValue parse(JsonParser parser, String key) {
        Object content = switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, JsonValue> members = new LinkedHashMap<>();
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    parser.nextToken();
                    members.put(name, parse(parser, name));
                }
                yield members;
            }
            case START_ARRAY -> {
                List<JsonValue> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(parse(parser, key));
                }
                yield elements;
            }
            case VALUE_NUMBER_INT -> parser.getBigIntegerValue();
            case VALUE_STRING -> parser.getString();
            case VALUE_NULL -> null;
            default -> parser.currentToken();
        };
        return new JsonValue(
                key, content instanceof BigInteger n && n.bitLength() <= Long.SIZE ? n.longValue() : content);
    }

    boolean isAbsent() {
        return content == null;
    }

    boolean isString() {
        return content instanceof String;
    }

    JsonValue get(String name) throws FormatException {
        return members().getOrDefault(name, new JsonValue(name, null));
    }

    @SuppressWarnings("unchecked") // Only parse makes the map.
    Map<String, JsonValue> members() throws FormatException {
        return isAbsent() ? Map.of() : as(Map.class, "an object");
    }

    @SuppressWarnings("unchecked") // Only parse makes the list.
    List<JsonValue> elements() throws FormatException {
        return isAbsent() ? List.of() : as(List.class, "an array");
    }

    String string() throws FormatException {
        return as(String.class, "a string");
    }

    @Nullable
    String optionalString() throws FormatException {
        return isAbsent() ? null : string();
    }

    long integer() throws FormatException {
        return as(Long.class, "an integer of at most 64 bits");
    }

    long integer(long otherwise) throws FormatException {
        return isAbsent() ? otherwise : integer();
    }

    private <T> T as(Class<T> type, String kind) throws FormatException {
        if (content == null || !type.isInstance(content)) {
            throw new FormatException(key + (isAbsent() ? " is missing" : " is not " + kind));
        }
        return type.cast(content);
    }
}
