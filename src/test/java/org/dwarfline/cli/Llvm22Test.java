package org.dwarfline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.dwarfline.testing.CondaTools;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The requests and flags of llvm-symbolizer's newer clients, against LLVM 22. */
@Tag("conda")
class Llvm22Test {
    private static final String ORACLE = CondaTools.llvm22("llvm-symbolizer") + " --no-debuginfod ";

    @TempDir
    Path folder;

    private static String assertSameAsLlvm(
            Map<String, String> environment, String input, String flags, Object... further) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Console console = new Console(
                new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
                out,
                new PrintStream(OutputStream.nullOutputStream()),
                environment);
        assertThat(Main.run(Tools.words("llvm-symbolizer " + flags, further), console))
                .isZero();
        String ours = out.toString(StandardCharsets.UTF_8);
        assertThat(ours)
                .isEqualTo(Tools.attempt(environment, input, Tools.words(ORACLE + flags, further))
                        .out());
        return ours;
    }

    private static String inputFor(Fixture fixture) {
        return Fixture.asInput(
                        fixture.symbol("_ZN8geometry5otherEi").addresses().toArray()) + "0x200\n";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--relativenames",
                "--relativenames -s",
                "-s --relativenames --verbose",
                "--relativenames --output-style=JSON",
                "--print-source-context-lines=1",
                "--print-source-context-lines=4 -p --output-style=GNU",
                "--print-source-context-lines=10",
                "--print-source-context-lines=200 --relativenames",
                "--print-source-context-lines=3 --output-style=JSON",
                "--print-source-context-lines=3 --verbose",
                "--print-source-context-lines=3 -s",
                "--print-source-context-lines=0",
                "--color=never --dia --disable-gsym --gsym-file-directory=x --no-untag-addresses --untag-addresses --color"
            })
    void flagsGiveLlvmsBytes(String flags) {
        Fixture fixture = Fixture.mixed("clang++ -g -O2");
        assertSameAsLlvm(Map.of(), inputFor(fixture), flags + " --obj", fixture.path());
    }

    @ParameterizedTest
    @CsvSource({
        "g++ -gdwarf-4, false",
        "g++ -gdwarf-4, true",
        "g++ -gdwarf-5, false",
        "g++ -gdwarf-5, true",
        "clang++ -gdwarf-4, true"
    })
    void relativeNamesAreAsTheCompilerRecordedThem(String compiler, boolean isAbsolute) {
        Path sources = isAbsolute ? Path.of("testdata/mixed").toAbsolutePath() : Path.of("testdata/mixed");
        Fixture fixture =
                Fixture.compile("%s -O2 -fno-exceptions %2$s/shapes.cc %2$s/other.cc".formatted(compiler, sources));
        assertSameAsLlvm(Map.of(), inputFor(fixture), "--relativenames --functions=none --obj", fixture.path());
    }

    @ParameterizedTest
    @ValueSource(strings = {"LLVM", "JSON"})
    void requestsMayHavePrefixes(String style) throws IOException {
        Fixture demo = Fixture.demo();
        String id = demo.buildId();
        Files.copy(
                demo.path(),
                Files.createDirectories(folder.resolve(".build-id/" + id.substring(0, 2)))
                        .resolve(id.substring(2) + ".debug"));
        String input = """
                FILE:%1$s %3$d
                CODE FILE:"%1$s" %3$d
                FILE: %1$s %3$d
                BUILDID:%2$s %3$d
                DATA BUILDID:%2$S 0
                BUILDID:abcd 1
                BUILDID:xyz 1
                FILE:BUILDID:%2$s 1
                """.formatted(demo.path(), id, demo.symbol("restart").start());
        String flags = "--output-style=" + style + " --debug-file-directory=" + folder;
        assertThat(assertSameAsLlvm(Map.of(), input, flags)).contains("restart");
        assertSameAsLlvm(
                Map.of(), "FILE:other 1\n" + demo.symbol("restart").start() + "\n", flags + " --build-id=" + id);
    }

    @Test
    void flagsComeFromTheEnvironmentAndFromFiles() throws IOException {
        Path spaced = Files.copy(Fixture.demo().path(), folder.resolve("my app"));
        Path flags = Files.writeString(folder.resolve("flags"), "-p\r\n--functions=short\n");
        String input = Fixture.demo().symbol("restart").start() + "\n";
        Map<String, String> environment =
                Map.of("LLVM_SYMBOLIZER_OPTS", " -s\t--functions=none --obj='" + spaced + "'");
        assertThat(assertSameAsLlvm(environment, input, "@" + flags)).contains("restart at demo.c:");
    }

    @Test
    void aFileOfFlagsThatNamesItselfIsRefused() throws IOException {
        Path flags = folder.resolve("flags");
        Files.writeString(flags, "@" + flags);
        assertThat(Commands.run("", "llvm-symbolizer @" + flags).err()).contains("names itself");
    }

    @Test
    void theFallbackPathHoldsTheBinarysOwnFolder() throws IOException {
        Tools.run(
                "sh -c",
                "cd \"$0\" && mkdir -p \"tree/$0\" && objcopy --only-keep-debug \"$1\" \"tree/$0/linked\""
                        + " && objcopy -S --add-gnu-debuglink=\"tree/$0/linked\" \"$1\" app",
                folder,
                Fixture.demo().path());
        String input = Fixture.demo().symbol("restart").start() + "\n";
        assertThat(assertSameAsLlvm(
                        Map.of(),
                        input,
                        "--fallback-debug-path=" + folder.resolve("tree") + " -e",
                        folder.resolve("app")))
                .contains("demo.c:2");
    }

    @Test
    void aHintNamesADsymElsewhere() {
        Tools.run(
                "sh -c",
                "cd \"$0\" && echo 'int main(void) { return 0; }' >a.c && clang --target=arm64-apple-macos11 -g -c a.c"
                        + " && ld64.lld -platform_version macos 11 11 -arch arm64 a.o -o app && dsymutil app -o far/other.dSYM",
                folder);
        String input = "0x"
                + Tools.run("llvm-nm -P", folder.resolve("app")).replaceFirst("(?s).*_main T (\\w+).*", "$1") + "\n";
        assertThat(assertSameAsLlvm(
                        Map.of(),
                        input,
                        "--dsym-hint=" + folder.resolve("far/other.dSYM") + " -e",
                        folder.resolve("app")))
                .contains("a.c:1");
    }

    @Test
    void sourceLinesCannotSteerATerminal() throws IOException {
        Path source = Files.writeString(folder.resolve("a.c"), "int main(void) {\treturn 0; } // \033[2J\r\n");
        Tools.run("gcc -g -o", folder.resolve("app"), source);
        long address = new Fixture(folder.resolve("app")).symbol("main").start();
        assertThat(Commands.run("", "llvm-symbolizer --print-source-context-lines=1 -e", folder.resolve("app"), address)
                        .out())
                .endsWith("1 >: int main(void) {\treturn 0; } // \\x1b[2J\n\n");
    }
}
