package org.dwarfline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs what scripts/build left in target/dwarfline, as a user would. */
class LauncherIT {
    private static final String HOME = "target/dwarfline";
    private static final String FULL = "store\n/src/demo.c:2\nreset\n/src/demo.c:6\nrestart\n/src/demo.c:12\n";
    private static final String LINES_ONLY = "restart\n/src/demo.c:2\n";

    private final Fixture demo = Fixture.demo();
    private final String address =
            "0x" + Long.toHexString(demo.symbol("restart").start());

    private Tools.Result ask(Map<String, String> environment, String addr2line) {
        return Tools.attempt(environment, address + "\n" + address, Tools.words(addr2line + " -fie", demo.path()));
    }

    @Test
    void theFolderWorksWhereverItIsMoved(@TempDir Path folder) throws IOException {
        Path moved = folder.resolve("new place");
        Tools.run("cp -r", HOME, moved);
        Tools.run("rm -r", moved.resolve("lib/aot"));
        Path link = Files.createSymbolicLink(folder.resolve("addr2line"), moved.resolve("drop-in/addr2line"));
        assertThat(ask(Map.of("LC_ALL", "C"), link.toString())).isEqualTo(new Tools.Result(0, FULL + FULL, ""));
    }

    @ParameterizedTest
    @CsvSource({
        "DWARFLINE_NATIVE, off, DWARFLINE_NATIVE is off",
        "DWARFLINE_NATIVE, /no/such/libdwarfline.so, does not exist",
        "DWARFLINE_NATIVE, pom.xml, pom.xml",
        "DWARFLINE_JAVA_OPTS, -Djna.boot.library.path=/nowhere -Djna.nounpack=true, JNA"
    })
    void withoutTheNativeLibraryItAnswersAndSaysWhyOnce(String variable, String value, String cause) {
        Tools.Result result = ask(Map.of(variable, value), HOME + "/bin/dwarfline addr2line");
        assertThat(result.out()).isEqualTo(LINES_ONLY + LINES_ONLY);
        assertThat(result.err()).contains("pure Java", cause).hasLineCount(1);
        assertThat(result.status()).isZero();
    }

    @Test
    void anotherCollectorIsRespectedAndAnOpenOutputIsAppendedTo(@TempDir Path folder) throws IOException {
        Path log = Files.writeString(folder.resolve("log"), "earlier\n");
        String command = "echo {} | " + HOME + "/bin/dwarfline batch -o /dev/stdout >>\"$0\"";
        Tools.attempt(Map.of("DWARFLINE_JAVA_OPTS", "-XX:+UseG1GC"), "", Tools.words("sh -c", command, log));
        assertThat(Files.readString(log)).startsWith("earlier\n{\"error\":");
    }

    @Test
    void withoutLibdwItNamesThePackage(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("libdw.so.1"), "not a library");
        Tools.Result result = ask(Map.of("LD_LIBRARY_PATH", folder.toString()), HOME + "/drop-in/addr2line");
        assertThat(result.out()).isEqualTo(LINES_ONLY + LINES_ONLY);
        assertThat(result.err()).contains("install elfutils").hasLineCount(1);
    }

    @Test
    void theJarBringsItsOwnShimAndRunsEvenWithoutJna() {
        String java =
                "java -cp %1$s/lib/dwarfline.jar:%1$s/lib/commons-lang3.jar:%1$s/lib/commons-cli.jar%2$s org.dwarfline.cli.Main addr2line";
        assertThat(ask(Map.of(), java.formatted(HOME, ":" + HOME + "/lib/jna.jar"))
                        .out())
                .isEqualTo(FULL + FULL);
        Tools.Result withoutJna = ask(Map.of(), java.formatted(HOME, ""));
        assertThat(withoutJna.out()).isEqualTo(LINES_ONLY + LINES_ONLY);
        assertThat(withoutJna.err()).contains("JNA is not available").hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource({
        "addr2line -e, /src/demo.c:2",
        "llvm-symbolizer --output-style=GNU -f=none --no-inlines -e, /src/demo.c:2"
    })
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aWaitingClientGetsEachAnswerAtOnce(String command, String answer) throws IOException {
        Process process = Tools.start(Tools.prepare(Tools.words(HOME + "/drop-in/" + command, demo.path())));
        try (Writer requests = process.outputWriter(UTF_8);
                BufferedReader answers = process.inputReader(UTF_8)) {
            for (int round = 0; round < 3; round++) {
                // The start of the next request must not hold this one's answer back.
                requests.append(address).append("\n,").flush();
                assertThat(answers.readLine()).isEqualTo(answer);
                requests.append("\n").flush();
                assertThat(answers.readLine()).isEqualTo("??:0");
            }
        } finally {
            process.destroy();
        }
    }

    @Test
    void aClosedPipeIsQuietAndAFullDiskIsNot() {
        String command = "yes %s | %s/drop-in/addr2line -e %s".formatted(address, HOME, demo.path());
        Tools.Result closed = Tools.attempt(Map.of(), "", Tools.words("sh -c", command + " | head -1"));
        assertThat(closed.out()).isEqualTo("/src/demo.c:2\n");
        assertThat(closed.err()).doesNotContain("dwarfline");
        Tools.Result full = Tools.attempt(Map.of(), "", Tools.words("sh -c", command + " >/dev/full"));
        assertThat(full.status()).isEqualTo(1);
        assertThat(full.err()).contains("dwarfline: standard output: No space left on device");
    }
}
