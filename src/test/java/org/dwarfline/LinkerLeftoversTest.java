package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.model.Miss;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Discarded and folded code, with other compilers and linkers than those of testdata/cases. */
class LinkerLeftoversTest {
    private static final String FIRMWARE =
            "clang --target=aarch64-none-elf -O1 -nostdlib -ffunction-sections -fuse-ld=lld -Wl,--gc-sections -T testdata/cases/code-at-zero/fw.ld ";

    private final Symbolizer symbolizer = Symbolizer.create();
    private final Symbolizer pureJava = Symbolizer.builder().pureJava().build();

    @AfterEach
    void close() {
        symbolizer.close();
        pureJava.close();
    }

    private List<String> chains(Fixture fixture, String symbol) throws IOException {
        return Chains.in(symbolizer.open(fixture.path()), fixture.symbol(symbol));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gcc -gdwarf-4 -fuse-ld=gold",
                "gcc -gdwarf-5 -fuse-ld=gold",
                "gcc -gdwarf-3 -fuse-ld=bfd",
                "clang -gdwarf-4 -fuse-ld=bfd",
                "clang -gdwarf-4 -fuse-ld=lld -Wl,-z,dead-reloc-in-nonalloc=.debug_*=0xffffffffffffffff"
            })
    void discardedCodeNeverShowsWithAnyLinker(String compiler) throws IOException {
        String sources = " testdata/cases/gc-sections-bfd/dead.c testdata/cases/gc-sections-bfd/main.c";
        Fixture fixture = Fixture.compile(compiler + " -O1 -ffunction-sections -Wl,--gc-sections" + sources);
        for (Symbolizer each : List.of(symbolizer, pureJava)) {
            List<String> chains = Chains.in(
                    each.open(fixture.path()), fixture.section(".text").span());
            assertThat(chains)
                    .contains("neighbour dead.c:14")
                    .noneMatch(chain -> chain.matches(".*dead.c:([1-9]|1[01])\\b.*"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"clang -fuse-ld=lld", "clang -fuse-ld=gold", "gcc -fno-ipa-icf -fuse-ld=gold"})
    void functionsFoldedInOneUnitAreNotMixed(String compiler) throws IOException {
        Fixture fixture =
                Fixture.compile(compiler + " -g -O1 -ffunction-sections -Wl,--icf=all testdata/mixed/twins.c");
        assertThat(fixture.symbol("apples").start())
                .isEqualTo(fixture.symbol("pears").start());
        assertThat(chains(fixture, "pears"))
                .allMatch(chain -> chain.matches("apples twins.c:[4-6]|pears twins.c:(8|9|10)"));
    }

    @Test
    void pureJavaWithholdsTheNameOfFoldedCode() throws IOException {
        Fixture fixture = Fixture.ofCase("icf-folded");
        Binary binary = pureJava.open(fixture.path());
        assertThat(Chains.in(binary, fixture.symbol("pears")))
                .allMatch(chain -> chain.matches("\\?\\? (apples.c:[1-3]|pears.c:[4-6])"));
        assertThat(binary.resolve(fixture.symbol("pears").start()).miss().reason())
                .isEqualTo(Miss.Reason.FOLDED_CODE);
    }

    @Test
    void goldsDiscardedFunctionsAtTheirOffsetsDoNotShow() throws IOException {
        Fixture fixture = Fixture.compile("gcc -g -O1 -fuse-ld=gold -Wl,--gc-sections testdata/mixed/unused_section.c");
        assertThat(chains(fixture, "main")).allMatch(chain -> chain.matches("main unused_section.c:1[3-5]"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"clang -gline-tables-only -fuse-ld=lld", "clang -gline-tables-only -fuse-ld=gold"})
    void foldedFunctionsWithNoEntriesAreNotMixed(String compiler) throws IOException {
        Fixture fixture = Fixture.compile(compiler + " -O1 -ffunction-sections -Wl,--icf=all"
                + " X/main.c X/apples.c X/pears.c".replace("X", "testdata/cases/icf-folded"));
        assertThat(chains(fixture, "pears"))
                .allMatch(chain -> chain.matches("(\\?\\?|apples) apples.c:[1-3]|(\\?\\?|pears) pears.c:[4-6]"));
    }

    @Test
    void anOverriddenWeakFunctionDoesNotShowAtZero() throws IOException {
        Fixture fixture = Fixture.compile(FIRMWARE + "-g testdata/firmware/weak.c testdata/cases/code-at-zero/fw.c");
        assertThat(chains(fixture, "reset")).allMatch(chain -> chain.matches("reset fw.c:(1[3-7]|0)"));
    }

    @ParameterizedTest
    @CsvSource({"-g, _start start.S:4", "-g0, _start"})
    void assemblyAtZeroBorrowsNoDiscardedLines(String flag, String expected) throws IOException {
        Fixture start = Fixture.compile("clang --target=aarch64-none-elf -c testdata/firmware/start.S " + flag);
        Fixture rest = Fixture.compile(
                "clang --target=aarch64-none-elf -g -O1 -ffunction-sections -Dreset=dropped -c testdata/cases/code-at-zero/fw.c");
        Path binary = Path.of(start.path() + ".linked");
        Tools.run(
                "ld.lld --gc-sections -e _start -T testdata/cases/code-at-zero/fw.ld",
                rest.path(),
                start.path(),
                "-o",
                binary);
        for (Symbolizer each : List.of(symbolizer, pureJava)) {
            assertThat(Chains.of(each.open(binary).resolve(0))).isEqualTo(expected);
        }
    }
}
