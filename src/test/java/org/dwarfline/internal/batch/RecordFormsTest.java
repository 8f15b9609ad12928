package org.dwarfline.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Json;
import org.dwarfline.testing.Tools;
import org.dwarfline.testing.TwinBuilds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records as other tools write them. The demo's source has store inlined at the start of restart. */
class RecordFormsTest {
    private final Fixture demo = Fixture.demo();
    private final long address = demo.symbol("restart").start();

    @TempDir
    Path folder;

    private String record(String members) {
        return ("{'module':'" + demo.path() + "'," + members + "}\n").replace('\'', '"');
    }

    private Map<String, String> first(String members, Object... flags) {
        return Json.lines(Commands.run(record(members), "batch", flags).out()).getFirst();
    }

    @Test
    void aStringOfDecimalDigitsNeedsARadix() {
        assertThat(first("'address':'" + address + "'"))
                .doesNotContainKey("/frames/0/function")
                .extractingByKey("/error")
                .asString()
                .contains("0x", "--radix");
        assertThat(first("'address':'" + address + "'", "--radix=10")).containsEntry("/frames/0/function", "store");
        assertThat(first("'address':'%x'".formatted(address), "--radix=16"))
                .containsEntry("/frames/0/function", "store");
        assertThat(first("'address':'0x%x'".formatted(address), "--radix=10"))
                .containsEntry("/frames/0/function", "store");
        assertThat(first("'address':'ff'")).containsEntry("/miss", "outside_code");
        assertThat(first("'address':'ff'", "--radix=10").get("/error")).contains("not a decimal string");
    }

    @Test
    void runTimeAndReturnAddressesArePlaced() {
        long base = 0x7f0000000000L;
        assertThat(first("'load_address':%d,'address':%d".formatted(base, base + address)))
                .containsEntry("/frames/0/function", "store");
        assertThat(first("'load_address':%d,'address':%d".formatted(base, address)))
                .containsEntry("/miss", "not_mapped");
        long end = demo.symbol("restart").end();
        assertThat(first("'return_address':true,'address':" + end)).containsValue("restart");
        assertThat(first("'return_address':false,'address':" + end)).doesNotContainValue("restart");
        assertThat(first("'return_address':1,'address':" + end).get("/error")).contains("true or false");
    }

    @Test
    void aFileOffsetIsNotAnAddress() {
        Fixture fixed = TwinBuilds.of('a', "-no-pie");
        Fixture.Section text = fixed.section(".text");
        long offset = fixed.symbol("build_a").start() - text.span().start() + text.offset();
        String record = "{\"module\":\"%s\",\"file_offset\":%d}".formatted(fixed.path(), offset);
        assertThat(Json.lines(Commands.run(record, "batch").out()).getFirst())
                .containsEntry("/frames/0/function", "build_a");
        assertThat(first("'file_offset':'its own','address':" + address)).containsEntry("/frames/0/function", "store");
    }

    @Test
    void aBuildIdMayHaveDashesOrAPrefix() {
        String id = demo.buildId();
        for (String spelled : List.of("0x" + id, id.substring(0, 8).toUpperCase(Locale.ROOT) + "-" + id.substring(8))) {
            assertThat(first("'build_id':'%s','address':%d".formatted(spelled, address)))
                    .containsEntry("/frames/0/function", "store");
        }
    }

    @Test
    void aLoneReturnEndsALineAndALongLineIsOneBadRecord() throws IOException {
        String good = record("'address':" + address).replace('\n', '\r');
        Path out = folder.resolve("out");
        Tools.Result result =
                Commands.run(good + "x".repeat(2 * Chunk.MAX_LINE_LENGTH + 9) + "\r" + good + "bad", "batch -o", out);
        List<Map<String, String>> records = Json.lines(Files.readString(out));
        assertThat(records)
                .extracting(each -> each.get("/frames/0/function"))
                .containsExactly("store", null, "store", null);
        assertThat(records).extracting(each -> each.get("/line")).containsExactly(null, "2", null, "4");
        assertThat(records.get(1).get("/error")).contains("exceeds the limit");
        assertThat(result.status()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [{"module":"a","address":1}] | UTF-8    | one JSON array
            [                            | UTF-8    | one JSON array
            module,address               | UTF-8    | CSV
            "build_id";"address"         | UTF-8    | CSV
            {"module":"a","address":1}   | UTF-16   | UTF-16
            {"module":"a","address":1}   | UTF-16LE | UTF-16
            {"module":"a","address":1}   | UTF-16BE | UTF-16
            """)
    void otherFormsAreRefusedByName(String text, Charset encoding, String name) throws IOException {
        Path in = Files.write(folder.resolve("in"), (text + "\n").getBytes(encoding));
        Tools.Result result = Commands.run("", "batch", in);
        assertThat(result.err()).contains("the input is " + name).hasLineCount(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void missingDebugInformationHasOneStatusByPathAndByBuildId() {
        Path stripped = folder.resolve("stripped");
        Tools.run("strip -o", stripped, demo.path());
        for (String module : List.of("\"module\":\"" + stripped, "\"build_id\":\"" + demo.buildId())) {
            String records = ("{" + module + "\",\"address\":" + address + "}\n").repeat(3);
            Tools.Result result = Commands.run(records, "batch");
            assertThat(result.status()).isEqualTo(1);
            assertThat(result.err()).containsOnlyOnce("was found").hasLineCount(2);
            assertThat(Commands.run(records, "batch --allow-missing").status()).isZero();
        }
        assertThat(Commands.run(record("'address':1"), "batch").err())
                .contains(demo.path() + ": 1 address fell short: the address is outside");
    }

    @Test
    void aFullDiskIsNamed() {
        assertThat(Commands.run(record("'address':1"), "batch -o /dev/full").err())
                .contains("/dev/full: No space left");
    }
}
