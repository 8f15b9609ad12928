package org.dwarfline.testing;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;

/** JSON Lines as flat maps, from a path such as "/frames/0/line" to the value's text. */
public final class Json {
    private Json() {}

    public static List<Map<String, String>> lines(String text) {
        return text.lines().map(Json::flatten).toList();
    }

    private static Map<String, String> flatten(String line) {
        Map<String, String> values = new LinkedHashMap<>();
        try (JsonParser parser = JsonFactory.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .build()
                .createParser(ObjectReadContext.empty(), line)) {

            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue()) {
                    values.put(parser.streamReadContext().pathAsPointer().toString(), parser.getString());
                }
            }
        } catch (JacksonException e) {
            throw new AssertionError(line, e);
        }
        return values;
    }
}
