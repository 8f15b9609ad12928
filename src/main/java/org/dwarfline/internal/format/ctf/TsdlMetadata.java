package org.dwarfline.internal.format.ctf;

import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.dwarfline.internal.format.ctf.StructClass.Member;
import org.dwarfline.internal.format.ctf.VariantClass.Option;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** Reads the metadata of CTF 1.8, where a field's name gives it its role. */
final class TsdlMetadata {
    private static final Map<String, Role> IN_PACKET_HEADER =
            Map.of("magic", Role.MAGIC, "stream_id", Role.STREAM_CLASS_ID, "stream_instance_id", Role.STREAM_ID);
    private static final Map<String, Role> IN_PACKET_CONTEXT = Map.of(
            "packet_size", Role.TOTAL_LENGTH,
            "content_size", Role.CONTENT_LENGTH,
            "timestamp_begin", Role.TIMESTAMP,
            "timestamp_end", Role.PACKET_END,
            "events_discarded", Role.DISCARDED_EVENTS,
            "packet_seq_num", Role.SEQUENCE_NUMBER);
    private static final Map<String, Role> IN_EVENT_HEADER =
            Map.of("id", Role.EVENT_CLASS_ID, "timestamp", Role.TIMESTAMP);

    private static final Set<String> BLOCKS = Set.of("trace", "env", "clock", "stream", "event", "callsite");

    private final Metadata metadata;
    private final TsdlTypes types;
    private final Map<String, List<TsdlBlock>> blocks = new HashMap<>();
    private final Map<String, Clock> clocks = new HashMap<>();
    /** That of the stream being read: null if it has no timestamp, and empty if none is mapped to a clock. */
    private @Nullable String clockName;

    private TsdlMetadata(Metadata metadata, TsdlTokens tokens) {
        this.metadata = metadata;
        types = new TsdlTypes(tokens, metadata.environment);
    }

    static void read(String text, Metadata metadata) throws FormatException {
        TsdlTokens tokens = new TsdlTokens(text);
        TsdlMetadata reader = new TsdlMetadata(metadata, tokens);
        try {
            while (!tokens.isAtEnd()) {
                reader.parseEntry(tokens);
            }
        } catch (FormatException e) {
            throw new FormatException("line " + tokens.line() + ": " + e.getMessage());
        }
        reader.assemble();
    }

    private void parseEntry(TsdlTokens tokens) throws FormatException {
        if (!tokens.isAtOneOf(BLOCKS)) {
            types.declaration();
            return;
        }
        String kind = tokens.word();
        TsdlBlock block = types.block();
        tokens.expect(";");
        blocks.computeIfAbsent(kind, _ -> new ArrayList<>()).add(block);
        if (kind.equals("env")) {
            metadata.environment.putAll(block.entries);
        }
    }

    private List<TsdlBlock> blocks(String kind) {
        return blocks.getOrDefault(kind, List.of());
    }

    /** Blocks may come in any order, so they are joined only at the end. */
    private void assemble() throws FormatException {
        ByteOrder order =
                blocks("trace").size() == 1 ? blocks("trace").getFirst().byteOrder() : null;
        if (order == null) {
            throw new FormatException("this is not CTF metadata: it needs one trace block with a byte_order");
        }
        TsdlBlock trace = blocks("trace").getFirst();
        metadata.order = order;
        metadata.identity =
                trace.entries.get("uuid") instanceof String uuid ? uuid.replace("-", "") : metadata.identity;
        metadata.packetHeader = withRoles(trace.struct("packet.header"), IN_PACKET_HEADER, false);
        for (TsdlBlock clock : blocks("clock")) {
            clocks.put(
                    clock.text("name", ""),
                    Clock.of(clock.number("freq", Clock.GIGA), clock.number("offset_s", 0), clock.number("offset", 0)));
        }
        for (TsdlBlock stream : blocks("stream").isEmpty() ? List.of(new TsdlBlock()) : blocks("stream")) {
            clockName = null;
            StructClass packetContext = withRoles(stream.struct("packet.context"), IN_PACKET_CONTEXT, false);
            StructClass eventHeader = withRoles(stream.struct("event.header"), IN_EVENT_HEADER, true);
            metadata.add(
                    stream.number("id", 0),
                    new StreamClass(
                            packetContext, eventHeader, stream.struct("event.context"), clock(), new HashMap<>()));
        }
        long onlyStream = Metadata.onlyKey(metadata.streams);
        for (TsdlBlock event : blocks("event")) {
            String name = Objects.toString(event.entries.get("name"), null);
            metadata.stream(event.number("stream_id", onlyStream))
                    .add(event.number("id", 0), new EventClass(name, event.struct("context"), event.struct("fields")));
        }
    }

    private @Nullable Clock clock() throws FormatException {
        if (clockName == null || clocks.containsKey(clockName)) {
            return clocks.get(clockName);
        }
        if (clocks.size() > 1) {
            throw new FormatException("a stream's timestamps are mapped to none of the clocks");
        }
        return clocks.isEmpty() ? Clock.NANOSECONDS : clocks.values().iterator().next();
    }

    /** {@code isDeep} also gives roles inside the members. */
    private @Nullable StructClass withRoles(@Nullable StructClass struct, Map<String, Role> roles, boolean isDeep)
            throws FormatException {
        return struct == null ? null : membersWithRoles(struct, roles, isDeep);
    }

    private StructClass membersWithRoles(StructClass struct, Map<String, Role> roles, boolean isDeep)
            throws FormatException {
        List<Member> members = new ArrayList<>();
        for (int i = 0; i < struct.size(); i++) {
            Member member = struct.member(i);
            boolean isChanged = isDeep || member.type() instanceof IntegerClass;
            FieldClass type = isChanged ? withRole(member.name().toString(), member.type(), roles) : member.type();
            members.add(new Member(member.name(), member.key(), type));
        }
        return new StructClass(members, struct.alignment);
    }

    private FieldClass withRole(String name, FieldClass type, Map<String, Role> roles) throws FormatException {
        if (type instanceof StructClass struct) {
            return membersWithRoles(struct, roles, true);
        }
        if (type instanceof VariantClass variant) {
            List<Option> options = new ArrayList<>();
            for (Option option : variant.options) {
                options.add(new Option(option.name(), null, withRole(option.name(), option.type(), roles)));
            }
            return new VariantClass(options, variant.selector, false);
        }
        Role role = roles.get(name);
        String mapped = type instanceof IntegerClass integer ? types.clockNames.get(integer) : null;
        if (mapped != null || (clockName == null && role == Role.TIMESTAMP)) {
            clockName = mapped != null ? mapped : "";
        }
        return role != null && type instanceof IntegerClass integer ? integer.withRole(role) : type;
    }
}
