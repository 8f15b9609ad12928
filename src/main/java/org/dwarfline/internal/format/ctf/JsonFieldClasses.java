package org.dwarfline.internal.format.ctf;

import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.dwarfline.internal.format.ctf.IntegerClass.Kind;
import org.dwarfline.internal.format.ctf.VariantClass.Option;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** Reads the field classes of CTF 2, and keeps their aliases. */
final class JsonFieldClasses {
    private final Map<String, FieldClass> aliases = new HashMap<>();

    void define(String name, JsonValue definition) throws FormatException {
        aliases.put(name, read(definition));
    }

    /** The structure of a whole scope; null if it is absent. */
    @Nullable
    StructClass scope(JsonValue json) throws FormatException {
        if (json.isAbsent()) {
            return null;
        }
        if (read(json) instanceof StructClass struct) {
            return struct;
        }
        throw new FormatException(json.key() + " is not a structure");
    }

    private FieldClass read(JsonValue json) throws FormatException {
        if (json.isString()) {
            FieldClass aliased = aliases.get(json.string());
            if (aliased == null) {
                throw new FormatException("there is no field class alias '" + json.string() + "'");
            }
            return aliased;
        }
        String type = json.get("type").string();
        long leastAlignment = json.get("minimum-alignment").integer(1);
        return switch (type) {
            case "fixed-length-unsigned-integer" -> integer(json, layout(json), Kind.UNSIGNED);
            case "fixed-length-signed-integer" -> integer(json, layout(json), Kind.SIGNED);
            case "variable-length-unsigned-integer" -> integer(json, BitLayout.LEB128, Kind.UNSIGNED);
            case "variable-length-signed-integer" -> integer(json, BitLayout.LEB128, Kind.SIGNED);
            case "fixed-length-boolean" -> integer(json, layout(json), Kind.BOOLEAN);
            case "fixed-length-bit-array", "fixed-length-bit-map" -> integer(json, layout(json), Kind.BITS);
            case "fixed-length-floating-point-number" -> new FloatClass(layout(json));
            case "null-terminated-string" -> new BytesClass(null, encoding(json));
            case "static-length-string", "dynamic-length-string" -> new BytesClass(length(json, type), encoding(json));
            case "static-length-blob", "dynamic-length-blob" -> new BytesClass(length(json, type), null);
            case "static-length-array", "dynamic-length-array" ->
                new ArrayClass(read(json.get("element-field-class")), length(json, type), leastAlignment);
            case "structure" -> new StructClass(members(json), leastAlignment);
            case "optional" -> new VariantClass(List.of(option(json)), path(json.get("selector-field-location")), true);
            case "variant" -> variant(json);
            default -> throw new FormatException("unknown kind of field class '" + type + "'");
        };
    }

    private static BitLayout layout(JsonValue json) throws FormatException {
        boolean isBig = oneOf(json.get("byte-order"), "little-endian", "big-endian") == 1;
        JsonValue bitOrder = json.get("bit-order");
        return BitLayout.fixed(
                json.get("length").integer(),
                json.get("alignment").integer(1),
                isBig ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                !bitOrder.isAbsent() && (oneOf(bitOrder, "first-to-last", "last-to-first") == 1) != isBig);
    }

    private static int oneOf(JsonValue json, String... choices) throws FormatException {
        int index = List.of(choices).indexOf(json.string());
        if (index < 0) {
            throw new FormatException("unknown " + json.key() + " '" + json.string() + "'");
        }
        return index;
    }

    private static IntegerClass integer(JsonValue json, BitLayout layout, Kind kind) throws FormatException {
        Map<String, Ranges> labels = new TreeMap<>();
        for (var label :
                json.get(kind == Kind.BITS ? "flags" : "mappings").members().entrySet()) {
            labels.put(label.getKey(), ranges(label.getValue()));
        }
        int roles = 0;
        for (JsonValue role : json.get("roles").elements()) {
            roles |= labelled(role, Role.values(), known -> known.label).bit;
        }
        return new IntegerClass(
                layout, kind, (int) json.get("preferred-display-base").integer(10), labels, roles);
    }

    private static <T> T labelled(JsonValue json, T[] choices, Function<T, String> label) throws FormatException {
        return choices[oneOf(json, Arrays.stream(choices).map(label).toArray(String[]::new))];
    }

    private static Ranges ranges(JsonValue json) throws FormatException {
        Ranges ranges = new Ranges();
        for (JsonValue range : json.elements()) {
            List<JsonValue> ends = range.elements();
            if (ends.size() != 2) {
                throw new FormatException("a range of " + json.key() + " does not have two ends");
            }
            ranges.add(ends.get(0).integer(), ends.get(1).integer());
        }
        return ranges;
    }

    private static Charset encoding(JsonValue json) throws FormatException {
        JsonValue name = json.get("encoding");
        return name.isAbsent() || oneOf(name, "utf-8", "utf-16be", "utf-16le", "utf-32be", "utf-32le") == 0
                ? StandardCharsets.UTF_8
                : Charset.forName(name.string());
    }

    private static Length length(JsonValue json, String type) throws FormatException {
        return type.startsWith("static")
                ? Length.of(json.get("length").integer())
                : path(json.get("length-field-location"));
    }

    private static FieldPath path(JsonValue location) throws FormatException {
        int levelsUp = 0;
        List<String> names = new ArrayList<>();
        for (JsonValue step : location.get("path").elements()) {
            if (!step.isAbsent()) {
                names.add(step.string());
            } else if (names.isEmpty()) {
                levelsUp++;
            } else {
                names.removeLast();
            }
        }
        if (names.isEmpty()) {
            throw new FormatException(location.key() + " names no field");
        }
        JsonValue origin = location.get("origin");

        return new FieldPath(
                origin.isAbsent() ? null : labelled(origin, Scope.values(), scope -> scope.label),
                levelsUp,
                List.copyOf(names));
    }

    private List<StructClass.Member> members(JsonValue json) throws FormatException {
        List<StructClass.Member> members = new ArrayList<>();
        for (JsonValue member : json.get("member-classes").elements()) {
            String name = member.get("name").string();
            members.add(new StructClass.Member(Text.of(name), name, read(member.get("field-class"))));
        }
        return members;
    }

    private VariantClass variant(JsonValue json) throws FormatException {
        List<Option> options = new ArrayList<>();
        for (JsonValue option : json.get("options").elements()) {
            options.add(option(option));
        }
        return new VariantClass(options, path(json.get("selector-field-location")), false);
    }

    private Option option(JsonValue json) throws FormatException {
        return new Option("", ranges(json.get("selector-field-ranges")), read(json.get("field-class")));
    }
}
