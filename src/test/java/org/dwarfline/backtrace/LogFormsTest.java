package org.dwarfline.backtrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.backtrace.Stacks.FAULT;
import static org.dwarfline.backtrace.Stacks.frames;
import static org.dwarfline.backtrace.Stacks.output;
import static org.dwarfline.backtrace.Stacks.tracer;
import static org.dwarfline.testing.Marks.framesIn;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.core.json.JsonFactory;

/** How a log is wrapped changes nothing, and what is no log is named. */
class LogFormsTest {
    private final Path program = tracer("-pie").path();
    private final String stack = output("env", program);
    private final String annotated = Commands.run(stack, "symbolize").out();

    @TempDir
    Path folder;

    private static String record(String text) {
        return "{\"log\":\"" + new String(JsonStringEncoder.getInstance().quoteAsUTF8(text), StandardCharsets.UTF_8)
                + "\",\"stream\":\"stderr\",\"n\":1}\n";
    }

    private static String logOf(String records) {
        StringBuilder text = new StringBuilder();
        try (JsonParser parser = new JsonFactory().createParser(ObjectReadContext.empty(), records)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                text.append(
                        token == JsonToken.VALUE_STRING && "log".equals(parser.currentName())
                                ? parser.getString()
                                : "");
            }
        }
        return text.toString();
    }

    @Test
    void jsonStaysJson() {
        assertThat(framesIn(annotated)).containsSequence(FAULT);
        String docker = stack.lines().map(line -> record(line + "\n")).collect(Collectors.joining());
        for (String records :
                List.of(docker, record(stack), record(stack).replace("/", "\\/").replace("+", "\\u002B"))) {
            String out = Commands.run(records, "symbolize --color always").out();
            assertThat(out).hasLineCount((int) records.lines().count());
            assertThat(logOf(out)).isEqualTo(annotated);
        }
        assertThat(logOf(logOf(Commands.run(record(record(stack)), "symbolize").out())))
                .isEqualTo(annotated);
        assertThat(logOf(Commands.run(record(stack), "symbolize --context 3").out()))
                .isEqualTo(Commands.run(stack, "symbolize --context 3").out());
        String prefixed = Commands.run("web_1 | " + record(stack), "symbolize").out();
        assertThat(logOf(prefixed.substring("web_1 | ".length()))).isEqualTo(annotated);
    }

    @Test
    void colourCodesInsideAFrame() {
        String coloured = stack.replace("(+", "\033[0m(\033[1;32m+\033[K").replace("[0x", "[\033[33m0x");
        assertThat(Commands.run(coloured, "symbolize").out().replaceAll("\033\\[[\\d;]*[mK]", ""))
                .isEqualTo(annotated);
        assertThat(framesIn(logOf(Commands.run(record(coloured), "symbolize").out())))
                .isEqualTo(framesIn(annotated));
    }

    @ParameterizedTest
    @CsvSource({"gzip, gz", "zstd, zst"})
    void compressed(String tool, String suffix) throws IOException {
        Path log = Files.writeString(folder.resolve("log"), stack);
        Tools.run(tool, log);
        assertThat(Commands.run("", "symbolize", log + "." + suffix).out()).isEqualTo(annotated);
    }

    @Test
    void whatIsNoLogIsRefusedByName() throws IOException {
        Path wide = Files.writeString(folder.resolve("wide"), stack, StandardCharsets.UTF_16);
        Path core = folder.resolve("core");
        output("gdb -nx -batch -ex run -ex", "gcore " + core, program);
        byte[] noise = new byte[4096];
        new Random(1).nextBytes(noise);
        Tools.Result result =
                Commands.run(stack, "symbolize", wide, program, core, Files.write(folder.resolve("noise"), noise), "-");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEqualTo(annotated);
        assertThat(result.err())
                .contains(
                        "wide: the input is UTF-16",
                        "binary: it is an ELF file",
                        "core: it is a core dump, not text; use 'dwarfline core'",
                        "noise: it is a binary file");
    }

    @Test
    void aFileThatMatchesNothingIsNamedAndCanBeGivenOutright() throws IOException {
        String elsewhere = stack.replace(program.toString(), "/gone/app");
        assertThat(Commands.run(elsewhere, "symbolize -e", program).err()).contains(program + " was not used");
        for (String name : List.of("app", "/gone/app")) {
            Tools.Result result = Commands.run(elsewhere, "symbolize -e", name + "=" + program);
            assertThat(framesIn(result.out())).containsSequence(FAULT);
            assertThat(result.err()).doesNotContain("not used");
        }
    }

    @Test
    void valuesAreNoFramesAndOperandsMayBeAddresses() {
        String address = "0x%x".formatted(new Fixture(program).symbol("store").start());
        String values = "flags: %s\nr8 %1$s\nCR2: %1$s\n{\"flags\":\"%1$s\",\"text\":\"[0x\"}\n".formatted(address);
        assertThat(Commands.run(values, "symbolize -e", program))
                .returns(values, Tools.Result::out)
                .matches(result -> result.err().contains("no frames were found"));
        assertThat(frames("", "-e", program, address, address.substring(2)))
                .containsExactly(FAULT.getFirst(), FAULT.getFirst());
    }

    @Test
    void bareAddressesFollowTheUsualPrefixesOfLogsButNotAValuesName() {
        String address =
                " 0x%x\n".formatted(new Fixture(program).symbol("store").start());
        for (String prefix : List.of(
                "log:",
                "error:",
                "CRITICAL",
                "frame#3:",
                "Stack trace:",
                "app[12]:",
                "ERROR:root:",
                "E/shop:",
                "E/shop(  123):",
                "E (1234) shop:",
                "01-04 12:00:01.123    12    12 E shop:",
                "Jan  4 12:00:01 host shop:",
                "<13>Jan 14 12:00:01 host shop:",
                "2026-01-04T12:00:01.123456+00:00 host shop:",
                "2026-01-04 12:00:01 UTC",
                "2026-01-04 12:00:01 UTC [12] LOG: ",
                "2026-01-04T12:00:01Z ERROR shop::crash:")) {
            assertThat(frames(prefix + address, "-e", program)).as(prefix).containsExactly(FAULT.getFirst());
        }
        for (String name : List.of(
                "sk.flags:",
                "2026-01-04T12:00:01+00:00 INFO flags:",
                "Jan  4 12:00:01 host shop: flags:",
                "Jan  4 12:00:01 host shop: 0x10 flags:")) {
            assertThat(frames(name + address, "-e", program)).as(name).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "[1, \"%s\"]",
                "[[\"%s\", 1]]",
                "{\"log\": \"%s\", \"rate\": NaN}",
                "\"stack\": [\"%s\"], \"n\": 1,"
            })
    void additionsStayInTheStringWhateverJsonIsAroundIt(String json) {
        String frame = stack.lines().findFirst().orElseThrow();
        String added = Commands.run(frame, "symbolize").out();
        assertThat(added).contains(" in ");
        assertThat(Commands.run(json.formatted(frame), "symbolize").out())
                .isEqualTo(json.formatted(added.replace("\n", "\\n")));
    }

    @Test
    void aFaultQuotedWithoutItsStackKeepsItsLine() {
        String fault = annotated
                .lines()
                .filter(line -> framesIn(line).contains(FAULT.getFirst()))
                .findFirst()
                .orElseThrow();
        assertThat(frames(fault.substring(0, fault.indexOf("] in ") + 1))).startsWith(FAULT.getFirst());
    }

    /** Each took a pattern minutes or hours. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            ignoreLeadingAndTrailingWhitespace = false,
            value = {"#1 0x1 a (| + 0x1", "1# a | [0x1] x", " ip 1 sp 1 error 1 in a| 1+1]", ":1(| x [0x1]"})
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aLineThatRepeatsTheStartOfAFramePassesThrough(String start, String end) {
        String text = (start.repeat(60_000 / start.length()) + end + "\n").repeat(4);
        assertThat(Commands.run(text + stack, "symbolize").out()).isEqualTo(text + annotated);
    }
}
