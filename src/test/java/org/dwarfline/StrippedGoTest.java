package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.dwarfline.cli.Commands;
import org.dwarfline.model.Address;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.CondaTools;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A Go program with no symbols or DWARF, against what llvm-symbolizer reads from the DWARF of its twin. */
@Tag("conda")
class StrippedGoTest {
    @TempDir
    Path folder;

    private Path build(String version, String settings, String mode, String linkFlags) {
        Path binary = folder.resolve("binary" + linkFlags.hashCode());
        Tools.run(
                "env -u GOROOT CGO_ENABLED=0 CC=gcc " + settings,
                CondaTools.go(version),
                "build",
                "-buildmode=" + mode,
                "-ldflags=-compressdwarf=false " + linkFlags,
                "-o",
                binary,
                "testdata/go/main.go");
        return binary;
    }

    private static long[] addressesOfWork(String version, Path whole) {
        String[] row = Tools.run("env -u GOROOT", CondaTools.go(version), "tool", "nm", whole)
                .lines()
                .filter(line -> line.endsWith(" main.work"))
                .findFirst()
                .orElseThrow()
                .strip()
                .split(" ", -1);
        long start = Long.parseLong(row[0], 16);
        return LongStream.range(start, start + 400).toArray();
    }

    /** Go's table abbreviates type arguments before version 1.21. */
    private static List<String> answersInWork(String answers) {
        return Stream.of(answers.replaceAll("\\[.*]", "").split("(?m)^(?=0x)"))
                .filter(answer -> answer.contains("main.work at main.go") && !answer.contains("main.go:0"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            1.18; GOOS=linux;               exe; ''
            1.18; GOOS=windows GOARCH=386;  exe; ''
            1.20; GOOS=linux;               pie; ''
            1.26; GOOS=linux;               exe; ''
            1.26; GOOS=linux GOARCH=mips;   exe; ''
            1.26; GOOS=darwin GOARCH=arm64; pie; ''
            1.26; CGO_ENABLED=1;            pie; -linkmode=external -extldflags=-fuse-ld=lld -debugtextsize=200000
            """)
    void givesTheFramesOfItsDwarf(String version, String settings, String mode, String linkFlags) {
        Path whole = build(version, settings, mode, linkFlags);
        Path stripped = build(version, settings, mode, linkFlags + " -s -w");
        String input = Fixture.asInput(addressesOfWork(version, whole));
        String command = "llvm-symbolizer --output-style=GNU -aps -e";
        List<String> expected = answersInWork(Tools.feed(input, command, whole));
        assertThat(expected)
                .anyMatch(answer ->
                        answer.matches("(?s).*leaf at main.go:7\n.*add at main.go:9\n.*work at main.go:16\n"));
        assertThat(answersInWork(Commands.run(input, command, stripped).out())).containsAll(expected);
    }

    @Test
    void anIndexPureJavaAndAFileWithNoSectionsAnswerAlike() throws IOException {
        Path stripped = build("1.26", "GOOS=linux", "exe", "-s -w");
        Path bare = folder.resolve("bare");
        Tools.run("llvm-objcopy --strip-sections", stripped, bare);
        Fixture.Span text = new Fixture(stripped).section(".text").span();
        long[] addresses = text.addresses().filter(address -> address % 7 == 0).toArray();
        try (Symbolizer symbolizer = Symbolizer.builder().build();
                Symbolizer pure = Symbolizer.builder().pureJava().build()) {
            Binary binary = symbolizer.open(stripped);
            List<String> expected =
                    binary.resolve(addresses).stream().map(Chains::of).toList();
            assertThat(expected).contains("main.leaf main.go:7 < main.(*counter).add main.go:9 < main.work main.go:16");
            Binary index =
                    symbolizer.open(binary.saveIndex(folder.resolve("index")).path());
            for (Binary other : List.of(index, pure.open(stripped), symbolizer.open(bare))) {
                assertThat(other.resolve(addresses).stream().map(Chains::of).toList())
                        .isEqualTo(expected);
            }
        }
    }

    /** Go's linker writes the object for the system's linker, and then fails for want of a macOS SDK. */
    @Test
    void chainedFixUpsAreFollowed() throws IOException {
        String script = """
                export GOOS=darwin GOARCH=arm64 CGO_ENABLED=0
                "$1" list -export -deps -f '{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}' testdata/go/main.go >"$0/imports"
                cd "$0"
                "$1" tool link -importcfg imports -buildmode=pie -linkmode=external -w -tmpdir . -extld true \\
                    "$(sed -n 's/.*command-line-arguments=//p' imports)"
                ld64.lld -platform_version macos 13 13 -arch arm64 -fixup_chains -undefined dynamic_lookup go.o -o whole
                llvm-strip whole -o stripped
                """;
        Tools.run("env -u GOROOT sh -c", script, folder, CondaTools.go("1.26"));
        long start = addressesOfWork("1.26", folder.resolve("whole"))[0];
        try (Symbolizer symbolizer = Symbolizer.builder().build()) {
            assertThat(Chains.in(symbolizer.open(folder.resolve("stripped")), new Fixture.Span("work", start, 100)))
                    .contains("main.leaf main.go:7 < main.(*counter).add main.go:9 < main.work main.go:16");
        }
    }

    @Test
    void itsLinesAndFunctionsCanBeFound() throws IOException {
        try (Symbolizer symbolizer = Symbolizer.builder().build()) {
            Binary binary = symbolizer.open(build("1.26", "GOOS=linux", "exe", "-s -w"));
            Address line =
                    binary.addressesOf("go/main.go", 7).copies().getFirst().address();
            Resolution answer = binary.resolve(line);
            assertThat(Chains.of(answer)).startsWith("main.leaf main.go:7 <");
            assertThat(answer.miss()).isNull();
            assertThat(answer.frames()).extracting(Frame::declarationLine).containsExactly(7, 9, 14);
            assertThat(binary.locate(line.value())).contains(answer.location());
            assertThat(binary.functionsNamed("main.leaf"))
                    .singleElement()
                    .matches(match -> match.instances().getFirst().inlined());
            assertThat(binary.functionsNamed("main.work")).hasSize(1);
        }
    }

    @Test
    void theAddressThatAProgramPrintsIsItsFunctions() throws IOException {
        Path binary = Fixture.ofCase("go-stripped").path();
        assertThat(Commands.run(Files.readString(binary.resolveSibling("address")), "addr2line -fise", binary)
                        .out())
                .isEqualTo("main.work\nmain.go:9\n");
    }
}
