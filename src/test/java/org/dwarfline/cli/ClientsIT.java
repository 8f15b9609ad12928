package org.dwarfline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Marks;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The programs that spawn a symbolizer, given ours. The original tools give the expected output. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClientsIT {
    private static final Path DROP_IN = Path.of("target/dwarfline/drop-in").toAbsolutePath();
    private static final String LAUNCHER = "target/dwarfline/bin/dwarfline";
    private static final String LLVM = Tools.LLVM + "/llvm-symbolizer";

    private final Fixture demo = Fixture.demo();
    private final long address = demo.symbol("restart").start();

    private static String report(Path program, Object symbolizer) {
        String options = "allow_addr2line=1:external_symbolizer_path=" + symbolizer;
        Map<String, String> settings = Map.of("ASAN_SYMBOLIZER_PATH", symbolizer.toString(), "TSAN_OPTIONS", options);
        return Tools.attempt(settings, "", Tools.words("setarch -R", program))
                .err()
                .replaceAll("==\\d+==|[pt]id=\\d+| [bs]p 0x\\w+", "")
                // LLVM names a function by one of its symbols, and we name it as its source does.
                .replaceAll("__libc_start_main\\w*", "__libc_start_main")
                .replaceAll("(?m)^(.* )\\S+( \\S*\\.\\./sysdeps/unix/sysv/linux/.*)$", "$1$2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"address -DUSE_AFTER_FREE", "thread"})
    void sanitizersReportAsWithLlvm(String sanitizer) {
        Path program = Fixture.compile("clang++ -fsanitize=" + sanitizer + " -g -O1 testdata/crash/misuse.cc")
                .path();
        assertThat(report(program, DROP_IN.resolve("llvm-symbolizer")))
                .contains(Marks.at("misuse.cc", "peek"))
                .isEqualTo(report(program, LLVM));
    }

    @Test
    void asanReportsAsWithAddr2line() {
        Path program = Fixture.compile(
                        "clang++ -fsanitize=address -DUSE_AFTER_FREE -gdwarf-4 -O1 testdata/crash/misuse.cc")
                .path();
        Function<Object, List<String>> ownFrames = symbolizer -> report(program, symbolizer)
                .lines()
                .filter(line -> line.contains("misuse.cc"))
                .toList();
        assertThat(ownFrames.apply(DROP_IN.resolve("addr2line")))
                .isNotEmpty()
                .isEqualTo(ownFrames.apply("/usr/bin/addr2line"));
    }

    @Test
    void perfReportsAsWithAddr2line(@TempDir Path folder) {
        Path program = Fixture.compile("gcc -g -O1 -fno-omit-frame-pointer testdata/crash/spin.c")
                .path();
        Path data = folder.resolve("perf.data");
        Tools.run(
                "perf --buildid-dir",
                folder,
                "record",
                "-q",
                "-e",
                "cpu-clock:u",
                "-F",
                "300",
                "--call-graph",
                "dwarf",
                "-o",
                data,
                program);
        List<String> report = Tools.words(
                "perf --buildid-dir",
                folder,
                "report",
                "--stdio",
                "--inline",
                "--no-children",
                "--dsos",
                "binary",
                "-s",
                "sym,srcline",
                "-g",
                "graph,0,caller,address",
                "-i",
                data);
        // GNU addr2line names the including file for the C library's code in headers, so only ours is compared.
        Function<String, List<String>> ownLines = path -> Tools.attempt(Map.of("PATH", path), "", report)
                .out()
                .lines()
                .filter(line -> line.contains("spin.c"))
                .toList();
        assertThat(ownLines.apply(DROP_IN + ":" + System.getenv("PATH")))
                .anyMatch(line -> line.contains("mix spin.c:6 (inlined)"))
                .isEqualTo(ownLines.apply(System.getenv("PATH")));
    }

    /** FILE and HEX stand for the demo and an address in it, and "|" for a line's end. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = ';', textBlock = """
            pprof;          llvm-symbolizer; --inlining -demangle=false;                      CODE FILE 0xHEX|CODE FILE 0x1|
            newer pprof;    llvm-symbolizer; --inlining -demangle=false --output-style=JSON;  CODE FILE 0xHEX|DATA FILE 0x1|
            pprof;          addr2line;       -aif -e FILE;                                    HEX|ffffffffffffffff|
            newer perf;     addr2line;       -e FILE -a -i -f;                                ,|000000000000HEX|,|
            faddr2line;     addr2line;       --functions --pretty-print --inlines --addresses --exe=FILE; 0xHEX|,|
            on a module;    addr2line;       --functions --pretty-print --inlines --addresses --exe=FILE --section=.text 0x100; ''
            old faddr2line; addr2line;       -fpie FILE 0xHEX;                                ''
            kernel script;  addr2line;       -i -e FILE HEX;                                  ''
            Trace Compass;  addr2line;       -i -f -C -e FILE 0xHEX;                          ''
            """)
    void exchangesEqualTheOriginals(String client, String tool, String flags, String requests) {
        UnaryOperator<String> filled = text -> text.replace("FILE", demo.path().toString())
                .replace("HEX", Long.toHexString(address))
                .replace('|', '\n');
        String expected = Tools.feed(
                filled.apply(requests), (tool.equals("addr2line") ? tool : LLVM) + " " + filled.apply(flags));
        assertThat(Tools.feed(filled.apply(requests), DROP_IN.resolve(tool) + " " + filled.apply(flags)))
                .as(client)
                .contains("demo.c")
                .isEqualTo(expected);
    }

    @Test
    void symbolizeAnswersWhileItsInputStaysOpen() throws IOException {
        Process process = Tools.start(Tools.prepare(List.of(LAUNCHER, "symbolize")));
        try (Writer log = process.outputWriter(UTF_8);
                BufferedReader annotated = process.inputReader(UTF_8)) {
            log.append("plain\n%s(+0x%x) [0x1]\nunfinished".formatted(demo.path(), address + 1))
                    .flush();
            assertThat(annotated.readLine()).isEqualTo("plain");
            assertThat(annotated.readLine()).contains(" in store at /src/demo.c:2");
            // This frame waits for a memory map that never comes.
            log.append("\nC  [libx.so+0x10]\n").flush();
            assertThat(annotated.lines().skip(3).findFirst()).contains("C  [libx.so+0x10]");
        } finally {
            process.destroy();
        }
    }

    @Test
    void symbolizeUsesColourOnlyOnATerminal() {
        String command = "echo 0x%x | %s symbolize -e %s".formatted(address, LAUNCHER, demo.path());
        List<String> onTerminal = Tools.words("script -qec", command, "/dev/null");
        assertThat(Tools.attempt(Map.of("TERM", "xterm", "NO_COLOR", ""), "", onTerminal)
                        .out())
                .contains("\033[");
        assertThat(Tools.attempt(Map.of("TERM", "xterm", "NO_COLOR", "1"), "", onTerminal)
                        .out())
                .contains("store")
                .doesNotContain("\033");
        assertThat(Tools.run("sh -c", command)).contains("store").doesNotContain("\033");
    }
}
