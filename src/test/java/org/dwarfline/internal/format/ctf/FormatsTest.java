package org.dwarfline.internal.format.ctf;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Json;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What LTTng here cannot record. CTF 1.8 is held against babeltrace2, and CTF 2 against its specification. */
class FormatsTest {
    private static final String PREAMBLE = "{'type':'preamble','version':2}";
    private static final String BYTE =
            "{'type':'fixed-length-unsigned-integer','length':8,'byte-order':'little-endian'}";

    private static Path write(String metadata, byte[] stream) throws IOException {
        Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target/fixtures/ctf")), "trace");
        Files.writeString(folder.resolve("metadata"), metadata);
        Files.write(folder.resolve("stream"), stream);
        return folder;
    }

    private static String fragments(String... json) {
        return Arrays.stream(json)
                .map(fragment -> "\036" + fragment.replace('\'', '"') + "\n")
                .collect(Collectors.joining());
    }

    private static String struct(String... namesAndClasses) {
        return IntStream.range(0, namesAndClasses.length / 2)
                .mapToObj(i ->
                        "{'name':'%s','field-class':%s}".formatted(namesAndClasses[2 * i], namesAndClasses[2 * i + 1]))
                .collect(Collectors.joining(",", "{'type':'structure','member-classes':[", "]}"));
    }

    private static String randomField(Random random, int depth) {
        // babeltrace2 shows every hexadecimal number of 61 to 63 bits as 0.
        String integer = "integer { size = %d; align = %d; signed = %s; base = %s; }"
                .formatted(
                        random.nextInt(9) == 0 ? 64 : 1 + random.nextInt(60),
                        1 << random.nextInt(6),
                        random.nextBoolean(),
                        List.of("2", "oct", "10", "x").get(random.nextInt(4)));
        return switch (random.nextInt(depth < 2 ? 8 : 5)) {
            case 0, 1 -> integer;
            case 2 ->
                "floating_point { exp_dig = 11; mant_dig = 53; align = 8; byte_order = %s; }"
                        .formatted(random.nextBoolean() ? "be" : "le");
            case 3 -> "floating_point { exp_dig = 8; mant_dig = 24; }";
            case 4 -> "enum : integer { size = 3; signed = true; } { low = -4 ... 0, \"a b\", both = 0 ... 2, }";
            case 5 ->
                "struct { integer { size = 2; } _n; %s items[_n][2]; } align(%d)"
                        .formatted(randomField(random, depth + 1), 1 << random.nextInt(5));
            case 6 ->
                "struct { enum : integer { size = 1; } { a, b } tag; struct { variant <tag> { %s a; %s b; } v; } inner; }"
                        .formatted(randomField(random, depth + 1), randomField(random, depth + 1));
            default -> "struct { %s x, y; }".formatted(randomField(random, depth + 1));
        };
    }

    @Property(tries = 60, seed = "18")
    void randomLayoutsOfEitherByteOrderEqualBabeltraces(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        String metadata = """
                /* CTF 1.8 */
                trace { major = 1; minor = 8; byte_order = %s; };
                clock { name = c; freq = %d; offset_s = 1700000000; offset = 12345; };
                stream { event.header := struct { integer { size = 27; map = clock.c.value; } timestamp; } align(8); };
                event { name = e; fields := struct { %s a; %s b; %s c; }; };
                """.formatted(
                        random.nextBoolean() ? "be" : "le",
                        1_000_000 + random.nextInt(2_000_000_000),
                        randomField(random, 0),
                        randomField(random, 0),
                        randomField(random, 0));
        byte[] stream = new byte[4000];
        random.nextBytes(stream);
        Path trace = write(metadata, stream);
        // Both stop at the last event, which the end of the file cuts. babeltrace2 then drops some before it.
        String expected =
                Tools.attempt(Map.of(), "", Tools.words("babeltrace2", trace)).out();
        assertThat(expected).as(metadata).isNotEmpty();
        assertThat(Commands.run("", "trace", trace).out()).as(metadata).startsWith(expected);
    }

    static Stream<Arguments> version2Fields() {
        String first = "{'path':['first']}";
        return Stream.of(
                Arguments.of("{'type':'variable-length-unsigned-integer'}", "b4c772", "1876916"),
                Arguments.of("{'type':'variable-length-signed-integer'}", "b4c772", "-220236"),
                Arguments.of("{'type':'fixed-length-boolean','length':8,'byte-order':'big-endian'}", "10", "true"),
                Arguments.of(
                        "{'type':'fixed-length-unsigned-integer','length':16,'byte-order':'big-endian','bit-order':'first-to-last'}",
                        "c000",
                        "3"),
                Arguments.of(
                        "{'type':'fixed-length-bit-map','length':8,'byte-order':'big-endian','flags':{'B':[[1,3]],'A':[[2,2]],'C':[[7,7]]}}",
                        "04",
                        "0x4 { \"A\", \"B\" }"),
                Arguments.of(
                        "{'type':'fixed-length-floating-point-number','length':16,'byte-order':'big-endian'}",
                        "c100",
                        "-2.5"),
                Arguments.of(
                        "{'type':'null-terminated-string','encoding':'utf-16le'}", "00016100" + "0000", "\"\u0100a\""),
                Arguments.of(
                        "{'type':'static-length-string','length':8,'encoding':'utf-32be'}",
                        "0000006100000000",
                        "\"a\""),
                Arguments.of(
                        "{'type':'dynamic-length-blob','length-field-location':" + first + "}", "0aff", "{ 0a ff }"),
                Arguments.of(
                        "{'type':'optional','selector-field-location':" + first
                                + ",'selector-field-ranges':[[3,4]],'field-class':'byte'}",
                        "",
                        "<none>"),
                Arguments.of(
                        struct(
                                "v",
                                "{'type':'variant','selector-field-location':{'path':[null,'first']},'options':[{'selector-field-ranges':[[2,18446744073709551615]],'field-class':'byte'}]}"),
                        "07",
                        "{ v = { 7 } }"),
                Arguments.of(
                        "{'type':'static-length-array','length':2,'element-field-class':"
                                + struct(
                                        "n",
                                        "'byte'",
                                        "s",
                                        "{'type':'dynamic-length-string','length-field-location':{'origin':'event-record-payload','path':['second','n']}}")
                                + "}",
                        "0161026263",
                        "[ [0] = { n = 1, s = \"a\" }, [1] = { n = 2, s = \"bc\" } ]"));
    }

    @ParameterizedTest
    @MethodSource("version2Fields")
    void version2(String fieldClass, String bytes, String shown) throws IOException {
        String metadata = fragments(
                PREAMBLE,
                "{'type':'field-class-alias','name':'byte','field-class':" + BYTE + "}",
                "{'type':'data-stream-class'}",
                "{'type':'event-record-class','name':'e','payload-field-class':"
                        + struct("first", "'byte'", "second", fieldClass) + "}");
        assertThat(Commands.run("", "trace", write(metadata, HexFormat.of().parseHex("02" + bytes))))
                .isEqualTo(new Tools.Result(0, "e: { first = 2, second = " + shown + " }\n", ""));
    }

    @Test
    void version2PacketsAndClocks() throws IOException {
        UnaryOperator<String> role = name -> BYTE.replace("}", ",'roles':['" + name + "']}");
        String metadata = fragments(
                PREAMBLE,
                "{'type':'clock-class','id':'c','frequency':1000,'offset-from-origin':{'seconds':5,'cycles':1}}",
                "{'type':'data-stream-class','default-clock-class-id':'c','packet-context-field-class':"
                        + struct(
                                "total",
                                role.apply("packet-total-length"),
                                "used",
                                role.apply("packet-content-length"),
                                "lost",
                                role.apply("discarded-event-record-counter-snapshot"))
                        + ",'event-record-header-field-class':"
                        + struct(
                                "t", role.apply("default-clock-timestamp"), "kind", role.apply("event-record-class-id"))
                        + "}",
                "{'type':'event-record-class','id':1,'name':'one'}",
                "{'type':'event-record-class','id':2,'name':'two'}");
        Tools.Result result = Commands.run(
                "",
                "trace --format jsonl",
                write(metadata, HexFormat.of().parseHex("302800" + "ff01" + "00" + "282803" + "0102")));
        assertThat(Json.lines(result.out()))
                .containsExactly(
                        Map.of("/timestamp", "5256000000", "/name", "one"),
                        Map.of("/timestamp", "5258000000", "/name", "two"));
        assertThat(result.err()).contains("discarded 3 events");
    }

    @Test
    void aFolderGivenTwiceIsListedOnceAndLossesBeforeItsFirstPacketAreNotItsOwn() throws IOException {
        String metadata = """
            typealias integer { size = 8; } := byte;
            trace { byte_order = be; packet.header := struct { byte stream_instance_id; }; };
            stream { packet.context := struct { byte packet_size; byte packet_seq_num; byte events_discarded; }; };
            event { name = e; fields := struct { byte x; }; };
            """;
        Path trace = write(metadata, HexFormat.of().parseHex("0028020901" + "0028030b02"));
        Tools.Result result = Commands.run("", "trace", trace, trace);
        assertThat(result.out()).hasLineCount(2);
        assertThat(result.err()).contains("discarded 2 events").hasLineCount(1);
    }

    @Test
    void onlyRepeatedPacketsAreSkippedAndDamageCostsOnlyItsOwn() throws IOException {
        String metadata = """
                typealias integer { size = 8; } := byte;
                trace { byte_order = be; packet.header := struct { integer { size = 32; } magic; byte stream_instance_id; }; };
                stream { packet.context := struct { byte timestamp_begin; byte packet_size; }; };
                event { name = e; fields := struct { byte x; }; };
                """;
        IntFunction<String> packet = x -> "c1fc1fc100%02x40%02x".formatted(x, x);
        Path trace = write(
                metadata,
                HexFormat.of()
                        .parseHex(packet.apply(1)
                                + packet.apply(2).replace("c1fc", "0000")
                                + packet.apply(3)
                                + packet.apply(5)));
        Files.write(trace.resolve("later"), HexFormat.of().parseHex(packet.apply(3) + packet.apply(4)));
        Files.createSymbolicLink(trace.resolve("loop"), Path.of("."));
        Tools.Result result = Commands.run("", "trace --format jsonl", trace);
        assertThat(Json.lines(result.out()))
                .extracting(event -> event.get("/fields/x"))
                .containsExactlyInAnyOrder("1", "3", "4", "5");
        assertThat(result.err())
                .contains("at offset 8", "the rest of the packet")
                .hasLineCount(1);
    }

    @Test
    void aPayloadMayReferToItsHeader() throws IOException {
        String metadata = """
                /* CTF 1.8 */
                typealias integer { size = 8; } := byte;
                trace { major = 1; minor = 8; byte_order = be; };
                stream { event.header := struct { enum : byte { a, b } kind; byte n; variant <kind> { struct { } a; struct { byte pad; } b; } v; }; };
                event { name = e; fields := struct { byte x; byte rest[stream.event.header.n]; byte y; }; };
                """;
        assertThat(Commands.run("", "trace", write(metadata, HexFormat.of().parseHex("0001050607" + "0100ff0809")))
                        .out())
                .isEqualTo("e: { x = 5, rest = [ [0] = 6 ], y = 7 }\ne: { x = 8, rest = [ ], y = 9 }\n");
    }

    static Stream<Arguments> badMetadata() {
        String start = "trace { byte_order = le; }; typealias integer { size = 8; } := t0;\n";
        String doubling = IntStream.range(0, 40)
                .mapToObj(i -> "typealias struct { t%d a, b; } := t%d;".formatted(i, i + 1))
                .collect(Collectors.joining());
        return Stream.of(
                Arguments.of("", "not CTF metadata"),
                Arguments.of(start + "event { fields := struct { word x; }; };", "line 2: unknown type 'word'"),
                Arguments.of(start + "struct {".repeat(100_000), "limit of 100 levels"),
                Arguments.of(start + doubling, "1048576 parts"),
                Arguments.of(start + "event { fields := struct { }; };", "no bits"),
                Arguments.of(
                        start + "event { fields := struct { struct { } x[4000000000]; }; };",
                        "limit of 4194304 values"),
                Arguments.of(start + "event { fields := struct { t0 x[later]; t0 later; }; };", "no earlier integer"),
                Arguments.of(
                        fragments(PREAMBLE, "{'type':'clock-class','id':'c'}"), "fragment 2: frequency is missing"),
                Arguments.of(fragments(PREAMBLE, "[".repeat(100_000)), "nesting depth"),
                Arguments.of(fragments(PREAMBLE.replace("}", ",'extensions':{'a':{'zip':1}}}")), "extension a zip"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badMetadata")
    void badMetadataIsNamed(String metadata, String cause) throws IOException {
        Tools.Result result = Commands.run("", "trace", write(metadata, new byte[8]));
        assertThat(result.err()).contains(cause).hasLineCount(1);
        assertThat(result.status()).isEqualTo(1);
    }
}
