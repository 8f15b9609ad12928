package org.dwarfline.trace;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.dwarfline.testing.Fixture;

/** Writes traces of LTTng's shape, with what a real tracer cannot be made to lose or reorder. An event takes 1 µs. */
final class MadeTrace {
    /** A trace may load one module thousands of times, and asking for its id runs a tool. */
    private static final Map<Fixture, String> BUILD_IDS = new ConcurrentHashMap<>();

    static final long BASE = 0x7f0000000000L;
    static final long SIZE = 0x8000;

    private static final String MODULE = "u64 _baddr; u64 _memsz; string _path; u64 _has_build_id;";
    private static final String BUILD_ID = "u64 _baddr; u8 __length; u8 _build_id[__length];";
    private static final String CALL = "u64 _addr; u64 _call_site;";
    private static final List<List<String>> CLASSES = List.of(
            List.of("lttng_ust_statedump:start", ""),
            List.of("lttng_ust_statedump:end", ""),
            List.of("lttng_ust_statedump:bin_info", MODULE),
            List.of("lttng_ust_statedump:build_id", BUILD_ID),
            List.of("lttng_ust_lib:load", MODULE),
            List.of("lttng_ust_lib:build_id", BUILD_ID),
            List.of("lttng_ust_lib:unload", "u64 _baddr;"),
            List.of("lttng_ust_cyg_profile:func_entry", CALL),
            List.of("lttng_ust_cyg_profile:func_exit", CALL),
            List.of("app:here", ""),
            List.of("app:note", "string _src;"));

    private final ByteArrayOutputStream stream = new ByteArrayOutputStream();
    private final ByteArrayOutputStream packet = new ByteArrayOutputStream();
    private long time;
    private long packetBegin;
    private long discarded;
    private long sequence;
    private long namespace = 1;
    private long pid = 7;
    private long tid = 7;

    MadeTrace in(long newNamespace, long newPid, long newTid) {
        namespace = newNamespace;
        pid = newPid;
        tid = newTid;
        return this;
    }

    /** {@code name} is the end of one of the classes' names. */
    MadeTrace event(String name, long ip, Object... fields) {
        int id = 0;
        while (!CLASSES.get(id).getFirst().endsWith(name)) {
            id++;
        }
        time += 1000;
        write(packet, id, time, ip, pid, tid, namespace);
        write(packet, fields);
        return this;
    }

    MadeTrace here(long ip) {
        return event("here", ip);
    }

    MadeTrace enter(long function, long callSite) {
        return event("func_entry", function, function, callSite);
    }

    MadeTrace exit(long function, long callSite) {
        return event("func_exit", function, function, callSite);
    }

    MadeTrace list(Fixture module, long base) {
        return event("bin_info", 0, base, SIZE, module.path().toString(), 1)
                .event(
                        "statedump:build_id",
                        0,
                        base,
                        HexFormat.of().parseHex(BUILD_IDS.computeIfAbsent(module, Fixture::buildId)));
    }

    MadeTrace dump(Fixture module, long base) {
        return event("start", 0).list(module, base).event(":end", 0);
    }

    MadeTrace load(Fixture module, long base) {
        return event("lib:load", 0, base, SIZE, module.path().toString(), 1)
                .event(
                        "lib:build_id",
                        0,
                        base,
                        HexFormat.of().parseHex(BUILD_IDS.computeIfAbsent(module, Fixture::buildId)));
    }

    /** Ends the packet, and has so many events discarded in a packet of their own. */
    MadeTrace lose(long events) {
        endPacket();
        discarded += events;
        time += 1000;
        return endPacket();
    }

    MadeTrace losePacket() {
        endPacket();
        sequence++;
        return this;
    }

    private MadeTrace endPacket() {
        write(stream, 0, packetBegin, time + 1, Byte.SIZE * (6L * Long.BYTES + packet.size()), sequence++, discarded);
        stream.writeBytes(packet.toByteArray());
        packet.reset();
        packetBegin = time + 2;
        return this;
    }

    private static void write(ByteArrayOutputStream out, Object... values) {
        for (Object value : values) {
            switch (value) {
                case Number number ->
                    out.writeBytes(ByteBuffer.allocate(Long.BYTES)
                            .putLong(number.longValue())
                            .array());
                case byte[] bytes -> {
                    out.write(bytes.length);
                    out.writeBytes(bytes);
                }
                default -> out.writeBytes((value + "\0").getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    Path save() throws IOException {
        return save(UnaryOperator.identity());
    }

    Path save(UnaryOperator<String> metadataEdit) throws IOException {
        StringBuilder metadata = new StringBuilder("""
                /* CTF 1.8 */
                typealias integer { size = 8; } := u8;
                typealias integer { size = 64; } := u64;
                trace { major = 1; minor = 8; byte_order = be; packet.header := struct { u64 stream_id; }; };
                env { domain = "ust"; };
                clock { name = monotonic; offset_s = 1700000000; };
                stream {
                    id = 0;
                    packet.context := struct { u64 timestamp_begin, timestamp_end, packet_size, packet_seq_num, events_discarded; };
                    event.header := struct { u64 id; u64 timestamp; };
                    event.context := struct { u64 _ip; u64 _vpid; u64 _vtid; u64 _pid_ns; };
                };
                """);
        for (int id = 0; id < CLASSES.size(); id++) {
            metadata.append("event { name = \"%s\"; id = %d; stream_id = 0; fields := struct { %s }; };\n"
                    .formatted(CLASSES.get(id).getFirst(), id, CLASSES.get(id).getLast()));
        }
        endPacket();
        Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target/fixtures/ctf")), "made");
        Files.writeString(folder.resolve("metadata"), metadataEdit.apply(metadata.toString()));
        Files.write(folder.resolve("stream"), stream.toByteArray());
        return folder;
    }
}
