package org.dwarfline.backtrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.backtrace.Stacks.tracer;
import static org.dwarfline.testing.Marks.at;
import static org.dwarfline.testing.Marks.framesIn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The input comes from programs that really crash. */
class CrashesTest {
    private static final List<String> THROUGH_A_SIGNAL = List.of(
            "print_stack " + at("trace.c", "capture"),
            "on_fault " + at("trace.c", "handler"),
            "store " + at("trace.c", "fault"),
            "relay " + at("trace.c", "relay"),
            "main " + at("trace.c", "main"));
    private static final List<String> IN_JNI = List.of(
            "store " + at("crash.c", "store"),
            "fill " + at("crash.c", "fill"),
            "Java_Crash_boom " + at("crash.c", "boom"));

    private static String output(Path program, Object... arguments) {
        return Tools.run(
                "env",
                Stream.concat(Stream.of(program), Arrays.stream(arguments)).toArray());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-pie",
                "-rdynamic",
                "-no-pie",
                "-no-pie -rdynamic",
                "-fuse-ld=lld",
                "-Wl,-Ttext-segment=0x200000"
            })
    void glibcInAllItsForms(String flags) {
        Path program = tracer(flags).path();
        for (String stack : List.of(output(program), output(program, "fd"))) {
            assertThat(framesIn(Commands.run(stack, "symbolize").out()))
                    .startsWith(THROUGH_A_SIGNAL.toArray(String[]::new));
        }
    }

    @Test
    void aStaticProgramNeedsItsFileAndSaysSo() {
        Path program = tracer("-static").path();
        String stack = output(program);
        assertThat(framesIn(Commands.run(stack, "symbolize -e", program).out())).isEqualTo(THROUGH_A_SIGNAL);
        Tools.Result without = Commands.run(stack, "symbolize");
        assertThat(without.out()).isEqualTo(stack);
        assertThat(without.err()).contains("give its file with -e").hasLineCount(1);
    }

    @Test
    void aStrippedCLibraryStillShowsWhereTheSignalCame(@TempDir Path folder) {
        String libc = Tools.run("gcc -print-file-name=libc.so.6").strip();
        Path bare = folder.resolve("libc.so.6");
        Tools.run("llvm-objcopy -R .note.gnu.build-id -R .gnu_debuglink", libc, bare);
        String stack = output(tracer("-pie").path());
        assertThat(framesIn(Commands.run(stack, "symbolize -e", bare).out())).isEqualTo(THROUGH_A_SIGNAL);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "\uFEFF",
                "Jan 04 12:00:01 host app[12]: ",
                "2027-01-04T12:00:01.123Z ERROR ",
                "01-04 12:00:01.123  1234  1234 F DEBUG   : ",
                "[   12.345678] /usr/bin/env[3]: #2 ",
                "web_1  | frame=",
                "\033[31m",
                "host app: #011",
                "app.log-12-",
                "GET /api/v1 failed\r\n",
            })
    void behindPrefixesWithCrlfAndSpacesInPaths(String prefix, @TempDir Path folder) throws IOException {
        Path program =
                Files.createDirectory(folder.resolve("caf\u00e9 (new) [2]")).resolve("an app");
        Files.copy(tracer("-pie").path(), program);
        String stack =
                output(program).lines().map(line -> prefix + line + "\r\n").collect(Collectors.joining());
        String annotated = Commands.run(stack, "symbolize").out();
        assertThat(framesIn(annotated)).startsWith(THROUGH_A_SIGNAL.toArray(String[]::new));
        assertThat(annotated.replace("\r\n", "")).doesNotContain("\n", "\r");
        assertThat(annotated.replaceAll("(?m) in .*|^ {4}\\(inlined by.*\r\n", ""))
                .isEqualTo(stack);
    }

    @Test
    void aRebuiltProgramIsRefusedWhereASymbolShowsIt(@TempDir Path folder) throws IOException {
        Path program = Files.copy(tracer("-rdynamic").path(), folder.resolve("app"));
        String stack = output(program).replaceAll("(?m)^.*libc.so.*\n", "");
        Files.copy(tracer("-rdynamic -O0").path(), program, StandardCopyOption.REPLACE_EXISTING);
        Tools.Result result = Commands.run(stack, "symbolize");
        assertThat(result.out()).isEqualTo(stack);
        assertThat(result.err()).contains("another build").hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource({
        "clang++ -fsanitize=address -DUSE_AFTER_FREE, symbolize=0",
        "clang++ -fsanitize=address -DUSE_AFTER_FREE -no-pie, symbolize=0",
        "clang++ -fsanitize=address -DUSE_AFTER_FREE, enable_symbolizer_markup=1",
        "g++ -fsanitize=address -DUSE_AFTER_FREE, symbolize=0",
        "clang++ -fsanitize=thread, symbolize=0",
        "clang++ -fsanitize=undefined, symbolize=0:print_stacktrace=1"
    })
    void sanitizers(String compiler, String options) {
        Path program =
                Fixture.compile(compiler + " -g -O1 testdata/crash/misuse.cc").path();
        Map<String, String> settings = Map.of(
                "ASAN_OPTIONS",
                options.replace(":print_stacktrace=1", ""),
                "TSAN_OPTIONS",
                options,
                "UBSAN_OPTIONS",
                options);
        String report =
                Tools.attempt(settings, "", Tools.words("setarch -R", program)).err();
        // TSan gives no folder.
        assertThat(framesIn(Commands.run(report, "symbolize --debug-dir", program.getParent())
                        .out()))
                .startsWith(
                        "shop::peek(int const*) " + at("misuse.cc", "peek"),
                        "shop::price(int const*) " + at("misuse.cc", "price"),
                        "main " + at("misuse.cc", "main"));
    }

    @Test
    void aBuildIdThatDiffersGivesNoName() {
        Fixture demo = Fixture.demo();
        String frame = "    #0 0x1  (%s+0x%x) (BuildId: 00112233)\n"
                .formatted(demo.path(), demo.symbol("restart").start());
        Tools.Result result = Commands.run(frame + frame, "symbolize");
        assertThat(result.out()).isEqualTo(frame + frame);
        assertThat(result.err())
                .contains("2 frames have no line", "not 00112233")
                .hasLineCount(1);
        assertThat(result.status()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-Wl,-Ttext-segment=0x200000", "-fuse-ld=lld"})
    void aJvmDyingInAJniLibrary(String flags, @TempDir Path parent) throws IOException {
        Path folder = parent.resolve("my libraries");
        Tools.run("sh testdata/crash/build.sh", folder, flags);
        Tools.Result report = Commands.run("", "symbolize", folder.resolve("hs_err.log"));
        assertThat(framesIn(report.out()))
                .startsWith(IN_JNI.get(0), IN_JNI.get(1))
                .containsSequence(IN_JNI);

        String text = Files.readString(folder.resolve("hs_err.log"));
        assertThat(framesIn(Commands.run(text.replace("\n", "\nanother thread\n"), "symbolize")
                        .out()))
                .containsSequence(IN_JNI);
        String records = text.replaceAll("[\"\\\\]", "").replaceAll("(?m)^.*$", "{\"log\":\"$0\\\\n\"}");
        assertThat(framesIn(Commands.run(records, "symbolize").out().replace("\\n", "\n")))
                .containsSequence(IN_JNI);

        // The summary on the console has no map, so it needs the file.
        String console = Files.readString(folder.resolve("console.log"));
        assertThat(Commands.run(console, "symbolize").out()).isEqualTo(console);
        assertThat(framesIn(Commands.run(console, "symbolize -e", folder.resolve("libcrash.so"))
                        .out()))
                .isEqualTo(IN_JNI.subList(0, 2));

        Tools.run("cp", folder.resolve("hs_err.log"), parent);
        Tools.run("sh testdata/crash/build.sh", folder, flags + " -falign-functions=256 -O1 -fno-inline -fno-ipa-sra");
        assertThat(framesIn(Commands.run("", "symbolize", parent.resolve("hs_err.log"))
                        .out()))
                .noneMatch(frame -> frame.contains("crash.c"));
    }
}
