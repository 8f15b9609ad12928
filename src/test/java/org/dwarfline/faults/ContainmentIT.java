package org.dwarfline.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Json;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What must hold for a whole process: limits under a cap on memory and time, leaks, and hostile names. */
class ContainmentIT {
    private static final String LAUNCHER =
            Path.of("target/dwarfline/bin/dwarfline").toAbsolutePath().toString();

    @TempDir
    Path folder;

    private Tools.Result capped(String input, String command, Object... further) {
        String timed = "timeout 20 /usr/bin/time -f %M -o " + folder.resolve("peak") + " " + LAUNCHER + " " + command;
        Tools.Result result =
                Tools.attempt(Map.of("DWARFLINE_JAVA_OPTS", "-Xmx128m -Xss512k"), input, Tools.words(timed, further));
        assertThat(result.status()).as(result.err()).isIn(0, 1);
        assertThat(result.err()).doesNotContain("out of memory", "Exception");
        assertThat(Long.parseLong(Tools.run("tail -1", folder.resolve("peak")).strip()))
                .as("KiB")
                .isLessThan(400 << 10);
        return result;
    }

    /** An object with one byte of code, in a function f that has these attributes and children. */
    private Path withFunction(String abbreviations, String entries) throws IOException {
        Path source = Files.writeString(folder.resolve("unit.s"), """
                .text
                f: nop
                .section .debug_abbrev
                .byte 1, 0x11, 1, 0x11, 1, 0x12, 0x0b, 0, 0
                %s
                .byte 0
                .section .debug_info
                unit: .long end - unit - 4; .short 4; .long 0; .byte 8
                .byte 1; .quad f; .byte 1
                %s
                end:
                """.formatted(abbreviations, entries));
        Tools.run("as -o", folder.resolve("unit.o"), source);
        return folder.resolve("unit.o");
    }

    private String missIn(Path file) {
        return Json.lines(capped("{\"module\":\"" + file + "\",\"address\":0}", "batch")
                        .out())
                .get(0)
                .get("/miss");
    }

    @Test
    void inlinedCallsNestedPastTheLimit() throws IOException {
        String abbreviations = ".byte 2, 0x2e, 1, 0x11, 1, 0x12, 0x0b, 0, 0, 3, 0x1d, 1, 0x11, 1, 0x12, 0x0b, 0, 0";
        Path file = withFunction(
                abbreviations, ".byte 2; .quad f; .byte 1\n.rept 200000\n.byte 3; .quad f; .byte 1\n.endr");
        assertThat(missIn(file)).isEqualTo("damaged_unit");
        assertThat(capped("", "index -o", folder.resolve("index"), file).err()).contains("limit of 4096");
    }

    @Test
    void rangesThatMultiply() throws IOException {
        String entries =
                ".byte 2; .long 0\n.rept 2\n.byte 3; .long 0\n.endr\n.pushsection .debug_ranges\n.rept 100000\n.quad 0, 1\n.endr\n.quad 0, 0\n.popsection";
        assertThat(missIn(withFunction(".byte 2, 0x2e, 1, 0x55, 0x17, 0, 0, 3, 0x1d, 0, 0x55, 0x17, 0, 0", entries)))
                .isEqualTo("damaged_unit");
    }

    @Test
    void anOriginThatIsItself() throws IOException {
        Path file = withFunction(
                ".byte 2, 0x2e, 0, 0x11, 1, 0x12, 0x0b, 0x31, 0x13, 0, 0",
                "self: .byte 2; .quad f; .byte 1; .long self - unit");
        assertThat(capped("0", "addr2line -fe", file).out()).isEqualTo("f\n??:?\n");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNameThatDoublesWithEachLetter(boolean isInPack) throws IOException {
        String doubling = IntStream.range(2, 36)
                .mapToObj(i -> "S1_IS%1$s_S%1$s_S%1$s_E"
                        .formatted(Integer.toString(i, 36).toUpperCase(Locale.ROOT)))
                .collect(Collectors.joining());
        String start = "_Z1f" + (isInPack ? "Dp" : "") + "1CI1A1BIS0_S0_E";
        String name = start + doubling + "E";
        Path file = withFunction(
                ".byte 2, 0x2e, 0, 0x11, 1, 0x12, 0x0b, 0x6e, 8, 0, 0",
                ".byte 2; .quad f; .byte 1; .asciz \"" + name + "\"");
        assertThat(Tools.run("c++filt", start + doubling.substring(0, 42) + "E"))
                .hasSizeGreaterThan(200);
        assertThat(capped("0", "addr2line -Cfe", file).out()).startsWith(name + "\n");
    }

    /** Each of many records names a different end of one string of 200,000 letters. */
    @ParameterizedTest
    @ValueSource(strings = {"functions", "directories", "symbols", "sections"})
    void longNamesThatShareTheirBytes(String kind) throws IOException {
        String strings = ".pushsection .debug_str\n.fill 200000, 1, 'n'\n.byte 0\n.popsection\n";
        String each = strings + ".set i, 1\n.rept 3000\n%s\n.set i, i + 1\n.endr\n";
        Path file = switch (kind) {
            case "functions" ->
                withFunction(
                        ".byte 2, 0x2e, 0, 0x11, 1, 0x12, 0x0b, 3, 0x0e, 0, 0",
                        each.formatted(".byte 2; .quad f + i; .byte 1; .long i\n.pushsection .text\nnop\n.popsection"));
            case "directories" ->
                withFunction(
                        ".byte 2, 0x11, 0, 0x1b, 0x0e, 0, 0",
                        ".byte 0\n.subsection 1\n"
                                + each.formatted(".long 12; .short 4; .long 0; .byte 8, 2; .long i")
                                + ".subsection 0");
            default -> withNamesMovedToTheLongest(kind.equals("symbols"));
        };
        Tools.Result result = capped("", "index -o", folder.resolve("index"), file);
        assertThat(result.err()).contains(kind.equals("symbols") ? "partial" : "exceed the limit of 64 times");
    }

    private Path withNamesMovedToTheLongest(boolean ofSymbols) throws IOException {
        String longest = "n".repeat(200_000);
        String item = ofSymbols ? "s%d: nop\n" : ".section s%d\n";
        Path source = Files.writeString(
                folder.resolve("names.s"),
                item.replace("s%d", longest)
                        + IntStream.range(0, 3000).mapToObj(item::formatted).collect(Collectors.joining()));
        Fixture object = new Fixture(folder.resolve("names.o"));
        Tools.run("as -o", object.path(), source);
        ByteBuffer image = ByteBuffer.wrap(object.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        int offset = new String(image.array(), ISO_8859_1).indexOf(longest)
                - (int) object.section(ofSymbols ? ".strtab" : ".shstrtab").offset();
        int table = (int) (ofSymbols ? object.section(".symtab").offset() : image.getLong(40));
        for (int i = 10; i < 3000; i++) {
            image.putInt(table + i * (ofSymbols ? 24 : 64), offset + i);
        }
        return Files.write(object.path(), image.array());
    }

    @Test
    void manyUnitsThatShareOneLargeLineProgram() throws IOException {
        Path file = withFunction(".byte 2, 0x11, 0, 0x10, 0x17, 0x11, 1, 0x12, 0x0b, 0, 0", """
                .byte 0
                .file 1 "f.c"
                .pushsection .text
                .set i, 1
                .rept 200000
                .loc 1 i
                nop
                .set i, i + 1
                .endr
                .popsection
                .subsection 1
                .set i, 1
                .rept 3000
                .long 21; .short 4; .long 0; .byte 8, 2; .long 0; .quad f + i; .byte 1
                .set i, i + 1
                .endr
                .subsection 0
                """);
        // Units past the limit get no table, and their lines come from one that shares the program.
        assertThat(capped("", "index -o", folder.resolve("index"), file).status())
                .isZero();
        String addresses = "0x10\n0xbb0\n";
        assertThat(capped(addresses, "addr2line -se", folder.resolve("index")).out())
                .startsWith("f.c:")
                .isEqualTo(Tools.feed(addresses, "llvm-addr2line -se", file));
    }

    static Stream<String> costlyNames() {
        String inPack = IntStream.range(0, 34)
                .mapToObj(i -> "S" + Integer.toString(i, 36).toUpperCase(Locale.ROOT) + "_E")
                .collect(Collectors.joining());
        return Stream.of(
                "_RNvC1a1bYFGZZZZZZZZZZ_EuC1c",
                "_Z1fDp" + "F".repeat(35) + "1AS_E" + inPack,
                "_ZN1Acv" + "T_I".repeat(60) + "i" + "E".repeat(60) + "Ev");
    }

    /** libiberty keeps a table of templates by reference types on the stack. */
    @ParameterizedTest
    @CsvSource({"400, 270, Q5", "120, 83, 7Z"})
    void aNameThatNeedsAHugeStack(int templates, int references, String whole) throws IOException {
        String name = "_Z1fIiEvFvN1a" + "IE".repeat(templates) + "E" + "RT_".repeat(references) + "ES" + whole + "_";
        Path file = withFunction(
                ".byte 2, 0x2e, 0, 0x11, 1, 0x12, 0x0b, 0x6e, 8, 0, 0",
                ".byte 2; .quad f; .byte 1; .asciz \"" + name + "\"");
        assertThat(capped("0", "addr2line -Cfe", file).out()).startsWith("void f<int>(void (a<><>");
    }

    @ParameterizedTest
    @MethodSource("costlyNames")
    void aNameThatTakesForEverAndPrintsNothing(String name) throws IOException {
        Path file = withFunction(
                ".byte 2, 0x2e, 0, 0x11, 1, 0x12, 0x0b, 0x6e, 8, 0, 0",
                ".byte 2; .quad f; .byte 1; .asciz \"" + name + "\"");
        assertThat(capped("0", "addr2line -Cfe", file).out()).startsWith(name + "\n");
    }

    @Test
    void aSectionThatClaimsToBeHuge() throws IOException {
        Fixture fixture = Fixture.mixed("g++ -g -gz -O2");
        ByteBuffer image = ByteBuffer.wrap(fixture.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        image.putLong((int) fixture.section(".debug_info").offset() + 8, 1L << 36);
        assertThat(capped("", "info", Files.write(folder.resolve("bomb"), image.array()))
                        .err())
                .contains("past the limit of 1032 times");
    }

    @Test
    void aLineWithNoEnd() throws IOException {
        Path line = Files.writeString(folder.resolve("line"), "1".repeat(70 << 20));
        assertThat(capped(Files.readString(line), "addr2line -e", Fixture.demo().path())
                        .out())
                .isEqualTo("??:0\n");
        assertThat(capped("", "symbolize", line).out().length()).isEqualTo(70 << 20);
        assertThat(capped("", "batch", line).err()).contains("the line exceeds the limit");
    }

    @Test
    void namesStayText() throws IOException {
        Path file = withFunction(
                ".byte 2, 0x2e, 0, 0x11, 1, 0x12, 0x0b, 3, 8, 0, 0",
                ".byte 2; .quad f; .byte 1; .asciz \"a\\\"\\\\\\n\\033[2J\\302\\233\\377\"");
        String shown = "a\"\\\\x0a\\x1b[2J\\xc2\\x9b\uFFFD";
        assertThat(capped("0", "addr2line -fe", file).out()).isEqualTo(shown + "\n??:?\n");
        assertThat(capped("0x0\n", "symbolize -e", file).out()).isEqualTo("0x0 in " + shown + "\n");
        assertThat(Json.lines(capped("{\"module\":\"" + file + "\",\"address\":0}", "batch")
                                .out())
                        .get(0))
                .containsEntry("/frames/0/function", shown);
        assertThat(Json.lines(capped("0", "llvm-symbolizer --output-style=JSON -e", file)
                                .out())
                        .get(0))
                .containsEntry("/Symbol/0/FunctionName", shown);
    }

    @Test
    void aFifoInASearchedPlaceBlocksNothing() {
        Path program = folder.resolve("app");
        Tools.run("objcopy --only-keep-debug", Fixture.demo().path(), folder.resolve("app.debug"));
        Tools.run(
                "objcopy --strip-debug --add-gnu-debuglink",
                folder.resolve("app.debug"),
                Fixture.demo().path(),
                program);
        Tools.run("sh -c", "cd \"$0\" && rm app.debug && mkfifo app.debug app.dwp metadata", folder);
        assertThat(capped("", "info", program).out()).contains("app.debug: is not a regular file");
        assertThat(capped(folder + "/metadata(+0x1) [0x1]", "symbolize").err()).contains("is not a regular file");
        assertThat(capped("", "trace", folder).err()).contains("no CTF trace");
    }

    @ParameterizedTest
    @ValueSource(strings = {"symbolize -e FILE", "batch", "find -e FILE", "llvm-symbolizer -e FILE"})
    void aClosedPipeIsQuietAFullDiskIsNotAndAnyLocaleWorks(String command) throws IOException {
        Files.copy(Fixture.demo().path(), folder.resolve("caf\u00e9"));
        String address = "0x%x".formatted(Fixture.demo().symbol("restart").start());
        String request = command.equals("batch")
                ? "{\"module\":\"caf\u00e9\",\"address\":\"" + address + "\"}"
                : command.startsWith("find") ? "restart" : address;
        Function<String, Tools.Result> run = sink -> Tools.attempt(
                Map.of("LC_ALL", "C", "LANG", "C"),
                "",
                Tools.words(
                        "timeout 20 sh -c",
                        "cd \"$1\"; yes \"$0\" 2>/dev/null | " + LAUNCHER + " " + command.replace("FILE", "caf\u00e9")
                                + sink,
                        request,
                        folder));
        Tools.Result closed = run.apply(" | head -2");
        assertThat(closed.out()).contains("demo.c");
        assertThat(closed.err()).isEmpty();
        assertThat(run.apply(" >/dev/full"))
                .isEqualTo(new Tools.Result(1, "", "dwarfline: standard output: No space left on device\n"));
    }

    @Test
    void tenThousandOpensLeaveAllFlatAndNoThreadKeepsTheJvmAlive() {
        Path index = folder.resolve("index");
        Commands.run("", "index -o", index, Fixture.mixed("g++ -g -gz -O2").path());
        List<long[]> uses = Tools.run(
                        "timeout 120 java -Xms64m -Xmx64m -XX:+AlwaysPreTouch -XX:TieredStopAtLevel=1 -cp",
                        System.getProperty("java.class.path"),
                        Host.class.getName(),
                        Fixture.mixed("g++ -g -gz -O2").path(),
                        Fixture.ofCase("split-dwarf5-gcc").path(),
                        Fixture.ofCase("dwz-altlink").path(),
                        index)
                .lines()
                .map(line -> Arrays.stream(line.split(" ", -1))
                        .mapToLong(Long::parseLong)
                        .toArray())
                .toList();
        assertThat(uses.get(4)[0] - uses.get(1)[0]).as("KiB").isLessThan(8 << 10);
        assertThat(uses.get(4)[1]).as("descriptors").isLessThanOrEqualTo(uses.get(0)[1] + 1);
        assertThat(uses.get(4)[2]).as("threads").isEqualTo(uses.get(0)[2]);
    }
}
