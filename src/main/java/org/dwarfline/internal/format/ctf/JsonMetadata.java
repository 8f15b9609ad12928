package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.dwarfline.internal.io.FormatException;

/** Reads the metadata of CTF 2: JSON fragments, each after a record separator. */
final class JsonMetadata {
    static final char SEPARATOR = 0x1e;

    private final Metadata metadata;
    private final JsonFieldClasses classes = new JsonFieldClasses();
    private final Map<String, Clock> clocks = new HashMap<>();

    private JsonMetadata(Metadata metadata) {
        this.metadata = metadata;
    }

    static void read(String text, Metadata metadata) throws IOException {
        JsonMetadata reader = new JsonMetadata(metadata);
        List<JsonValue> fragments =
                JsonValue.parseAll(text.substring(text.indexOf(SEPARATOR)).replace(SEPARATOR, ' '));
        for (int i = 0; i < fragments.size(); i++) {
            try {
                reader.add(fragments.get(i), i == 0);
            } catch (FormatException e) {
                throw new FormatException("fragment " + (i + 1) + ": " + e.getMessage());
            }
        }
    }

    private void add(JsonValue fragment, boolean isFirst) throws FormatException {
        String type = fragment.get("type").string();
        if (isFirst != type.equals("preamble")) {
            throw new FormatException("the preamble must be the first fragment");
        }
        switch (type) {
            case "preamble" -> readPreamble(fragment);
            case "field-class-alias" -> classes.define(fragment.get("name").string(), fragment.get("field-class"));
            case "trace-class" -> readTrace(fragment);
            case "clock-class" -> {
                long frequency = fragment.get("frequency").integer();
                JsonValue offset = fragment.get("offset-from-origin");
                Clock clock = Clock.of(
                        frequency,
                        offset.get("seconds").integer(0),
                        offset.get("cycles").integer(0));
                clocks.put(fragment.get("id").string(), clock);
            }
            case "data-stream-class" -> readStream(fragment);
            case "event-record-class" -> {
                EventClass event = new EventClass(
                        fragment.get("name").optionalString(),
                        classes.scope(fragment.get("specific-context-field-class")),
                        classes.scope(fragment.get("payload-field-class")));
                metadata.stream(fragment.get("data-stream-class-id").integer(0))
                        .add(fragment.get("id").integer(0), event);
            }
            default -> throw new FormatException("unknown kind of fragment '" + type + "'");
        }
    }

    private void readPreamble(JsonValue preamble) throws FormatException {
        if (preamble.get("version").integer() != 2) {
            throw new FormatException("CTF version " + preamble.get("version").integer() + " is not supported");
        }
        // An extension may change what any byte means.
        for (var space : preamble.get("extensions").members().entrySet()) {
            for (String name : space.getValue().members().keySet()) {
                throw new FormatException("the extension " + space.getKey() + " " + name + " is not supported");
            }
        }
        StringBuilder uuid = new StringBuilder();
        for (JsonValue part : preamble.get("uuid").elements()) {
            uuid.append(HexFormat.of().toHexDigits((byte) part.integer()));
        }
        metadata.identity = uuid.isEmpty() ? metadata.identity : uuid.toString();
    }

    private void readTrace(JsonValue trace) throws FormatException {
        metadata.packetHeader = classes.scope(trace.get("packet-header-field-class"));
        for (var entry : trace.get("environment").members().entrySet()) {
            JsonValue value = entry.getValue();
            metadata.environment.put(entry.getKey(), value.isString() ? value.string() : (Object) value.integer());
        }
        String uid = trace.get("uid").optionalString();
        if (uid != null) {
            metadata.identity = uid.replace("-", "")
                    + Objects.requireNonNullElse(trace.get("name").optionalString(), "");
        }
    }

    private void readStream(JsonValue stream) throws FormatException {
        String clock = stream.get("default-clock-class-id").optionalString();
        if (clock != null && !clocks.containsKey(clock)) {
            throw new FormatException("there is no clock '" + clock + "'");
        }
        metadata.add(
                stream.get("id").integer(0),
                new StreamClass(
                        classes.scope(stream.get("packet-context-field-class")),
                        classes.scope(stream.get("event-record-header-field-class")),
                        classes.scope(stream.get("event-record-common-context-field-class")),
                        clocks.get(clock),
                        new HashMap<>()));
    }
}
