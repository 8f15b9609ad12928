package org.dwarfline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FindAndIndexTest {
    private final Fixture demo = Fixture.demo();
    private final String restart =
            "0x" + Long.toHexString(demo.symbol("restart").start());

    @Test
    void findPrintsOneLineForEachAddressAndSaysWhatItDid() {
        Tools.Result result = Commands.run("\uFEFFdemo.c:10\r\n\r\n store \nnothing\n", "find -e", demo.path());
        assertThat(result.out())
                .matches(restart + " /src/demo.c:11 in restart\n" + restart
                        + " store at /src/demo.c:1, \\d+ bytes, inlined in restart\n");
        assertThat(result.err())
                .contains("moved to line 11", "nothing: no function")
                .hasLineCount(2);
    }

    @Test
    void findTakesALineAsCompilersPrintItAndNamesAnUnknownFile() {
        Tools.Result result =
                Commands.run("demo.c:2:11: error: no\n/home/me/demo.c:2\ndemo.c:999\n", "find -e", demo.path());
        assertThat(result.out()).isEqualTo(restart + " /src/demo.c:2 in restart\n");
        assertThat(result.err()).contains("demo.c:2: no source file", "999: no code at or after");
    }

    @Test
    void anIndexWorksLikeItsBinaryAndABadFileStopsNoOther(@TempDir Path folder) {
        Tools.Result result = Commands.run("", "index --store", folder, "nowhere", demo.path());
        assertThat(result.status()).isEqualTo(1);
        assertThat(Commands.run("restart+1\n", "addr2line -afie", result.out().strip())
                        .out())
                .isEqualTo(Tools.feed("restart+1\n", "addr2line -afie", demo.path()));
        assertThat(Commands.run("", "index", demo.path()).status()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--output-style=LLVM", "--output-style=JSON"})
    void dataRequestsGiveLlvmsBytes(String style) {
        Fixture fixture = Fixture.compile("clang -g testdata/mixed/globals.c");
        String input = Tools.run("llvm-nm -P", fixture.path())
                .lines()
                .filter(line -> line.matches("(table|hidden|banner|main.calls) .*"))
                .map(line -> "DATA " + (Long.parseLong(line.split(" ", -1)[2], 16) + 1) + "\n")
                .reduce("", String::concat);
        assertThat(input).hasLineCount(4);
        assertThat(Commands.run(input, "llvm-symbolizer " + style + " -e", fixture.path())
                        .out())
                .isEqualTo(Tools.feed(input, "llvm-symbolizer " + style + " -e", fixture.path()));
    }
}
