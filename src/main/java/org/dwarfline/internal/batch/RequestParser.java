package org.dwarfline.internal.batch;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.FileOffset;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeAddress;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/** Reads records. Each thread has its own. */
final class RequestParser {
    /** Put before a record's own key that is also one of ours, so that nothing is lost and no key is there twice. */
    static final String OWN_PREFIX = "input_";

    private static final JsonFactory JSON = JsonFactory.builder()
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .build();

    private final JobModules modules;
    private final int radix;
    private final LongList addresses = new LongList();

    // The record being read.
    private @Nullable String path;
    private @Nullable String buildId;
    private boolean hasAddresses;
    private @Nullable Long fileOffset;
    private @Nullable Long loadAddress;
    private AddressKind kind = AddressKind.EXACT;

    /** Why the file offset is unusable, which matters only if there is no address. */
    private @Nullable String badOffset;

    RequestParser(JobModules modules, int radix) {
        this.radix = radix;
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
        fileOffset = null;
        badOffset = null;
        loadAddress = null;
        kind = AddressKind.EXACT;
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
        } else if (!hasAddresses && fileOffset == null) {
            request.fail(badOffset != null ? badOffset : "it has neither address nor addresses, nor a file_offset");
        }
        try {
            if (request.error == null) {
                NativeModule module = modules.get(path, buildId);
                request.module = module.name();
                request.addresses = inModule(module);
            }
        } catch (IllegalArgumentException e) {
            request.fail(String.valueOf(e.getMessage()));
        }
    }

    private List<ModuleAddress> inModule(NativeModule module) {
        if (!hasAddresses && fileOffset != null) {
            return List.of(Mapping.ofFileOffset(module, new AddressRange(0, -1), new FileOffset(0))
                    .locate(new RuntimeAddress(fileOffset, kind)));
        }
        Mapping image = loadAddress == null ? null : Mapping.ofImage(module, new AddressRange(loadAddress, -1));
        ModuleAddress[] located = new ModuleAddress[addresses.size()];
        for (int i = 0; i < located.length; i++) {
            located[i] = image == null
                    ? ModuleAddress.of(module, Address.of(addresses.get(i)), kind)
                    : image.locate(new RuntimeAddress(addresses.get(i), kind));
        }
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
            case "load_address" -> loadAddress = number(key, parser, request);
            case "file_offset" -> {
                Request offset = new Request(0, 0);
                long value = number(key, parser, offset);
                badOffset = offset.error;
                fileOffset = badOffset == null ? value : null;
            }
            case "return_address" -> {
                if (!parser.currentToken().isBoolean()) {
                    request.fail("return_address is not true or false");
                }
                kind = parser.currentToken() == JsonToken.VALUE_TRUE ? AddressKind.RETURN : AddressKind.EXACT;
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
            addresses.add(number("the address", parser, request));
        } else if (parser.currentToken() != JsonToken.START_ARRAY) {
            request.fail("addresses is not an array");
        } else {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                addresses.add(number("the address", parser, request));
                parser.skipChildren();
            }
        }
    }

    /** 0 if it is bad, which fails the request. */
    private long number(String what, JsonParser parser, Request request) {
        JsonToken token = parser.currentToken();
        String text = parser.getString();
        try {
            if (token == JsonToken.VALUE_STRING && radix == 0 && Numbers.isAmbiguous(text)) {
                request.fail(
                        what + " \"" + text
                                + "\" may be decimal or hexadecimal; write it with 0x or as a JSON number, or give --radix 10 or --radix 16");
                return 0;
            }
            if (token == JsonToken.VALUE_STRING || token == JsonToken.VALUE_NUMBER_INT) {
                return Numbers.parse(text, token == JsonToken.VALUE_NUMBER_INT || radix == 10 ? 10 : 16);
            }
        } catch (NumberFormatException _) {
            // It gets the same message as any other kind of value.
        }
        request.fail(what + " " + text + " is not a " + (radix == 10 ? "decimal" : "hexadecimal")
                + " string or a whole number of at most 64 bits");
        return 0;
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
