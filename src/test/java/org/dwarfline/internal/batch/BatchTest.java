package org.dwarfline.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Json;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchTest {
    private final Fixture demo = Fixture.demo();
    private final long address = demo.symbol("restart").start();
    private final String id = demo.buildId();

    /** DEMO, ID, HEX and DEC stand for the demo and an address in it, and a single quote for a double one. */
    private String filled(String text) {
        return text.replace('\'', '"')
                .replace("DEMO", demo.path().toString())
                .replace("ID", id)
                .replace("HEX", Long.toHexString(address))
                .replace("DEC", Long.toString(address));
    }

    private Map<String, String> answerTo(String record, Object... flags) {
        return Json.lines(Commands.run(filled(record), "batch", flags).out()).get(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'module':'DEMO','address':'0xHEX'}",
                "\uFEFF { 'address' : DEC , 'module' : 'DEMO' } \r\n\r\n",
                "{'module':'DEMO','build_id':'ID','address':' 0XHEX'}",
                "{'module':'DEMO','build_id':null,'address':'0xHEX','addresses':null}"
            })
    void eachWayToSayItGivesTheSameFrames(String record) {
        assertThat(answerTo(record))
                .containsEntry("/frames/0/function", "store")
                .containsEntry("/frames/0/line", "2")
                .containsEntry("/frames/2/function", "restart")
                .doesNotContainKeys("/miss", "/error");
    }

    @Test
    void ownFieldsAreKeptToTheByteEvenWhereTheyClash() {
        String own = "'big':1.00000000000000000001e400,'deep':{'address':[1,{'frames':'\\u00e9'}]},'error':'SIGSEGV'";
        Tools.Result result = Commands.run(
                filled("{" + own
                        + ",'frames':3,'input_frames':4,'module':'DEMO','addresses':[18446744073709551615,DEC]}"),
                "batch");
        assertThat(result.out()).startsWith(filled("{" + own + ",'input_frames':3,'input_input_frames':4,"));
        assertThat(Json.lines(result.out()).get(0))
                .containsEntry("/results/0/miss", "outside_code")
                .containsEntry("/results/1/frames/0/function", "store");
        assertThat(result.err()).contains("1 record, 2 addresses: 1 resolved, 1 outside_code");
        assertThat(result.status()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'module':'DEMO','address':                   | not JSON
            [1]                                           | not a JSON object
            {'module':'DEMO','address':1} {}              | one record a line
            {'line':9,'error':'mine'}                     | neither module nor build_id
            {'module':'DEMO'}                             | neither address nor addresses
            {'module':'DEMO','address':1,'addresses':[]}  | more than one
            {'module':'DEMO','address':4.416e3}           | whole number
            {'module':'DEMO','addresses':['0x1',[2]]}     | whole number
            {'module':'DEMO','address':'0x1ffffffffffffffff'} | at most 64 bits
            {'module':7,'address':1}                      | module is not a string
            {'build_id':'xyz','address':1}                | hexadecimal digits
            """)
    void aBadRecordCostsOnlyItself(String bad, String cause) {
        String good = "{'module':'DEMO','address':DEC}\n";
        Tools.Result result = Commands.run(filled(good + "\n" + bad + "\n" + good), "batch");
        List<Map<String, String>> records = Json.lines(result.out());
        assertThat(records)
                .extracting(record -> record.get("/frames/0/function"))
                .containsExactly("store", null, "store");
        assertThat(records.get(1).get("/error")).contains(cause);
        assertThat(records.get(1)).containsEntry("/line", "3");
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void aBadModuleCostsOnlyItsRecordsAndIsNamedOnce(@TempDir Path store) {
        Commands.run("", "index --store", store, demo.path());
        String records = """
                {'module':'LICENSE','address':1}
                {'build_id':'ID','address':DEC}
                {'module':'LICENSE','address':1}
                {'module':'/bin/sh','build_id':'ID','address':DEC}
                {'module':'/gone','build_id':'ID','address':DEC}
                {'build_id':'00ff','address':1}
                {'module':'/bin/sh','build_id':'00ff','address':1}
                """;
        Tools.Result result = Commands.run(filled(records), "batch --debug-dir", store);
        assertThat(Json.lines(result.out()))
                .extracting(record -> record.get("/miss"))
                .containsExactly("no_binary", null, "no_binary", null, null, "no_debug_file", "build_id_differs");
        assertThat(result.err()).containsOnlyOnce("LICENSE: file format").hasLineCount(4);
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void gzipGoesInAndOutAndATruncatedOneLeavesTheOldOutput(@TempDir Path folder) throws IOException {
        String records = filled("{'module':'DEMO','address':DEC}\n").repeat(1000);
        Path in = Files.writeString(folder.resolve("in"), records);
        Tools.run("sh -c", "cd '" + folder + "' && gzip -c in >packed && gzip -c in >>packed");
        Path out = folder.resolve("out.gz");
        assertThat(Commands.run("", "batch -o", out, folder.resolve("packed")).status())
                .isZero();
        String expected = Commands.run("", "batch", in).out().repeat(2);
        assertThat(Tools.run("zcat", out)).isEqualTo(expected);

        Tools.run("sh -c", "cd \"$0\" && (cat packed; head -c 6 packed) >in", folder);
        assertThat(Commands.run("", "batch -o", out, in).err()).contains("after line 2000: the gzip stream is damaged");
        Tools.run("truncate -s -20", folder.resolve("packed"));
        Tools.Result cut = Commands.run("", "batch -o", out, folder.resolve("packed"));
        assertThat(cut.err()).contains("the gzip stream is truncated");
        assertThat(cut.status()).isEqualTo(1);
        assertThat(Tools.run("zcat", out)).isEqualTo(expected);
        assertThat(folder.toFile().list()).hasSize(3);
    }

    @Property(tries = 3, seed = "3")
    void interleavedModulesKeepTheirOrderAndLlvmsLinesUnderAnyBudget(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> requests = Stream.of("-O0", "-O1", "-O2")
                .map(level -> Fixture.mixed("clang++ -g " + level))
                .flatMap(fixture -> fixture.symbol("main").addresses().mapToObj(at -> fixture.path() + " " + at))
                .toList();
        List<String> drawn =
                random.ints(30_000, 0, requests.size()).mapToObj(requests::get).toList();
        String records = drawn.stream()
                .map(request -> "{\"module\":\"" + request.replace(" ", "\",\"address\":") + "}\n")
                .collect(Collectors.joining());
        String out = Commands.run(records, "batch").out();
        List<String> lines =
                Json.lines(Tools.feed(String.join("\n", drawn), "llvm-symbolizer --output-style=JSON")).stream()
                        .map(answer -> answer.get("/Symbol/0/Line"))
                        .toList();
        assertThat(Json.lines(out).stream()
                        .map(record -> record.getOrDefault("/frames/0/line", "0"))
                        .toList()
                        .equals(lines))
                .isTrue();
        assertThat(Commands.run(records, "batch --memory", random.nextInt(600) + "k")
                        .out()
                        .equals(out))
                .isTrue();
    }
}
