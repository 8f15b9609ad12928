package org.dwarfline.internal.batch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Reads records. Each thread has its own. */
final class RequestParser {
    /** Put before a record's own key that is also one of ours, so that nothing is lost and no key is there twice. */
    static final String OWN_PREFIX = "input_";

    private static final JsonFactory JSON =
            JsonFactory.builder().disable(JsonFactory.Feature.CHARSET_DETECTION).build();

    private final JobModules modules;
    private final LongList addresses = new LongList();

    // The record being read.
    private @Nullable String path;
    private @Nullable String buildId;
    private boolean hasAddresses;

    RequestParser(JobModules modules) {
        this.modules = modules;
    }

    /** Null for a blank line. */
    @Nullable
    Request parse(byte[] bytes, int lineStart, int lineEnd) {
        int start = lineStart;
        int end = lineEnd;
        while (start < end && (bytes[start] == ' ' || bytes[start] == '\t')) {
            start++;
        }
        while (start < end && (bytes[end - 1] == ' ' || bytes[end - 1] == '\t')) {
            end--;
        }
        if (start == end) {
            return null;
        }
        Request request = new Request(start, end);
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), bytes, start, end - start)) {
            readObject(parser, request);
        } catch (JacksonException e) {
            request.error = "not JSON: "
                    + StringUtils.substringBefore(e.getOriginalMessage(), "(start marker")
                            .strip();
        }
        return request;
    }

    private void readObject(JsonParser parser, Request request) {
        path = null;
        buildId = null;
        hasAddresses = false;
        addresses.truncate(0);
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            request.fail("not a JSON object");
            return;
        }
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            request.hasMembers = true;
            noteClash(key, parser, request);
            if (parser.nextToken() != JsonToken.VALUE_NULL) {
                readMember(key, parser, request);
            }
        }
        request.isObject = parser.nextToken() == null;
        if (!request.isObject) {
            request.error = "more follows the object; give one record a line";
        } else if (path == null && buildId == null) {
            request.fail("it has neither module nor build_id");
        } else if (!hasAddresses) {
            request.fail("it has neither address nor addresses");
        }
        try {
            request.addresses = request.error == null ? inModule(modules.get(path, buildId)) : List.of();
        } catch (IllegalArgumentException e) {
            request.fail(String.valueOf(e.getMessage()));
        }
    }

    private List<ModuleAddress> inModule(NativeModule module) {
        ModuleAddress[] located = new ModuleAddress[addresses.size()];
        Arrays.setAll(located, i -> ModuleAddress.of(module, Address.of(addresses.get(i)), AddressKind.EXACT));
        return List.of(located);
    }

    private void readMember(String key, JsonParser parser, Request request) {
        switch (key) {
            case "module" -> path = string(key, path, parser, request);
            case "build_id" -> buildId = string(key, buildId, parser, request);
            case "address", "addresses" -> {
                if (hasAddresses) {
                    request.fail("it has more than one of address and addresses");
                }
                hasAddresses = true;
                request.isStack = key.equals("addresses");
                readAddresses(parser, request);
            }
            default -> {}
        }
        parser.skipChildren();
    }

    /** An empty one is as good as none. */
    private static @Nullable String string(String key, @Nullable String earlier, JsonParser parser, Request request) {
        if (earlier != null || parser.currentToken() != JsonToken.VALUE_STRING) {
            request.fail(key + (earlier != null ? " is there twice" : " is not a string"));
            return earlier;
        }
        return parser.getStringLength() == 0 ? null : parser.getString();
    }

    private void readAddresses(JsonParser parser, Request request) {
        if (!request.isStack) {
            readAddress(parser, request);
        } else if (parser.currentToken() != JsonToken.START_ARRAY) {
            request.fail("addresses is not an array");
        } else {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                readAddress(parser, request);
                parser.skipChildren();
            }
        }
    }

    private void readAddress(JsonParser parser, Request request) {
        try {
            if (parser.currentToken() == JsonToken.VALUE_STRING) {
                addresses.add(Numbers.hex(parser.getString()));
            } else if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
                addresses.add(Numbers.parse(parser.getString(), 10));
            } else {
                throw new NumberFormatException();
            }
        } catch (NumberFormatException e) {
            request.fail("the address " + parser.getString()
                    + " is not a hexadecimal string or a whole number of at most 64 bits");
        }
    }

    private static void noteClash(String key, JsonParser parser, Request request) {
        int stem = 0;
        while (key.startsWith(OWN_PREFIX, stem)) {
            stem += OWN_PREFIX.length();
        }
        switch (key.substring(stem)) {
            case "frames", "miss", "results" -> request.answerKeys = withKey(request.answerKeys, parser, request);
            case "error", "line" -> request.errorKeys = withKey(request.errorKeys, parser, request);
            default -> {}
        }
    }

    private static List<Integer> withKey(List<Integer> keys, JsonParser parser, Request request) {
        List<Integer> more = keys.isEmpty() ? new ArrayList<>() : keys;
        more.add(request.start + (int) parser.currentTokenLocation().getByteOffset() + 1);
        return more;
    }
}
