package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Fixture.Span;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The answers stated at the top of each testdata/cases/NAME/build.sh. */
class CasesTest {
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
    @CsvSource(delimiter = ';', textBlock = """
            arm-thumb;        tick;      poke fw.c:5 < tick fw.c:9
            big-endian;       outer;     leaf main.c:4 < middle main.c:9 < outer main.c:13
            compressed-zstd;  outer;     leaf main.c:4 < middle main.c:9 < outer main.c:13
            dwz-altlink; main; leaf step.h:4 < middle step.h:\\d+ < main main.c:\\d+
            dwz-altlink; other; leaf step.h:4 < middle step.h:\\d+ < other other.c:\\d+
            dwz-altlink; spare; leaf step.h:4 < middle step.h:\\d+ < spare other.c:\\d+
            split-dwarf-dwp; main; leaf step.h:4 < middle step.h:\\d+ < main main.c:\\d+
            split-dwarf-dwp; other; leaf step.h:4 < middle step.h:\\d+ < other other.c:\\d+
            split-dwarf-dwp; spare; leaf step.h:4 < middle step.h:\\d+ < spare other.c:\\d+
            split-dwarf5-clang; main; leaf step.h:4 < middle step.h:\\d+ < main main.c:\\d+
            split-dwarf5-clang; other; leaf step.h:4 < middle step.h:\\d+ < other other.c:\\d+
            split-dwarf5-clang; spare; leaf step.h:4 < middle step.h:\\d+ < spare other.c:\\d+
            split-dwarf5-gcc; main; leaf step.h:4 < middle step.h:\\d+ < main main.c:\\d+
            split-dwarf5-gcc; other; leaf step.h:4 < middle step.h:\\d+ < other other.c:\\d+
            split-dwarf5-gcc; spare; leaf step.h:4 < middle step.h:\\d+ < spare other.c:\\d+
            dwarf5-file-zero; outer;     leaf main.c:4 < middle main.c:9 < outer main.c:13
            go-inlining;      main.outer; main.leaf main.go:6 < main.middle main.go:11 < main.outer main.go:16
            hot-cold-split;   work.cold; complain main.c:[78] < work main.c:17
            lexical-blocks;   main;      first main.c:\\d+ < main main.c:16
            lexical-blocks;   main;      second main.c:\\d+ < main main.c:19
            lexical-blocks;   main;      third main.c:\\d+ < main main.c:26
            lexical-blocks;   helper;    third main.c:\\d+ < helper main.c:22
            line-tables-only; busy;      poke main.cc:4 < box::busy\\(int\\) main.cc:12
            line-zero;        pick;      pick main.c:0
            lto-gcc;          outer;     leaf lib.c:4 < middle lib.c:9 < outer main.c:5
            nested-namespace; 4ringEi;   poke.* main.cc:4 < .*ring.* main.cc:11
            nested-namespace; 5greetEi;  poke.* main.cc:4 < .*greet.* main.cc:19
            nested-namespace; _0clEi;    poke.* main.cc:4 < .*operator.* main.cc:23
            nested-namespace; _ZN4shop5serveEi; poke.* main.cc:4 < .*serve.* main.cc:28
            no-aranges;       outer;     middle main.c:8 < outer main.c:13
            rust-inlining;    outer;     meter::parts::leaf lib.rs:10 < .*Meter.*::middle lib.rs:18 < .*outer lib.rs:24
            """)
    void someAddressGives(String name, String symbol, String chain) throws IOException {
        assertThat(chains(Fixture.ofCase(name), symbol)).anyMatch(found -> found.matches("(.* < )?" + chain));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            alias-ifunc;      real_body;   real_body lib.c:[1-3]
            alias-ifunc;      resolver;    resolver lib.c:1[1-3]
            arm-thumb;        tick;        (poke fw.c:\\d < )?tick fw.c:\\d+
            arm-thumb;        plain_local; plain_local plain.c:0
            arm-thumb;        plain_one;   plain_one
            arm-thumb;        plain_two;   plain_two
            assembly-unit;    sized;       sized hand.S:[578]
            code-at-zero;     reset;       reset fw.c:(1[3-7]|0)
            code-at-zero;     tick;        tick fw.c:(9|10|11)
            gc-sections-bfd;  main;        (live_inline main.c:5 < )?main main.c:\\d+
            gc-sections-bfd;  neighbour;   neighbour dead.c:1[3-5]
            gc-sections-bfd;  _start;      _start
            gc-sections-lld;  main;        (live_inline main.c:5 < )?main main.c:\\d+
            gc-sections-lld;  neighbour;   neighbour dead.c:1[3-5]
            gc-sections-lld;  _start;      _start
            hot-cold-split;   scale.const; scale main.c:\\d+
            huge-unit;        f399;        (poke main.c:\\d+ < )?f399 main.c:\\d+
            icf-folded;       pears;       apples apples.c:[1-3]|pears pears.c:[4-6]
            lexical-blocks;   main;        ((first|second|third) main.c:\\d+ < )?main main.c:\\d+
            line-tables-only; plain;       box::plain\\(int\\) main.cc:[7-9]
            stripped-gap;     visible;     visible
            stripped-gap;     entry;       entry
            """)
    void everyAddressGives(String name, String symbol, String chain) throws IOException {
        assertThat(chains(Fixture.ofCase(name), symbol)).isNotEmpty().allMatch(found -> found.matches(chain));
    }

    @Test
    void labelsReachToTheNextSymbol() throws IOException {
        Fixture fixture = Fixture.ofCase("assembly-unit");
        Binary binary = symbolizer.open(fixture.path());
        long unsized = fixture.symbol("unsized").start();
        long size = fixture.symbol("bare_label").start() - unsized;
        assertThat(Chains.in(binary, new Span("", unsized, 2 * size)))
                .containsExactly(
                        "unsized hand.S:13",
                        "unsized hand.S:14",
                        "unsized hand.S:15",
                        "bare_label hand.S:18",
                        "bare_label hand.S:19",
                        "bare_label hand.S:20");
    }

    @Test
    void everyFunctionOfAHugeUnitHasItsStores() throws IOException {
        Fixture fixture = Fixture.ofCase("huge-unit");
        Binary binary = symbolizer.open(fixture.path());
        assertThat(fixture.symbols().stream().filter(symbol -> symbol.name().matches("f\\d+")))
                .hasSize(300)
                .allSatisfy(function -> assertThat(Chains.in(binary, function))
                        .anyMatch(chain -> chain.startsWith("poke main.c:4 < " + function.name() + " ")));
    }

    @Test
    void stubsAndGapsBorrowNoName() throws IOException {
        Fixture stubs = Fixture.ofCase("plt-stubs");
        assertThat(Chains.in(
                        symbolizer.open(stubs.path()), stubs.section(".plt").span()))
                .containsExactly("");

        Fixture gap = Fixture.ofCase("stripped-gap");
        long start = gap.symbol("visible").end();
        Binary binary = symbolizer.open(gap.path());
        assertThat(Chains.in(binary, new Span("", start, gap.symbol("entry").start() - start)))
                .containsExactly("");
        assertThat(binary.resolve(start).miss().reason()).isEqualTo(Miss.Reason.NO_DEBUG_FILE);
    }

    @ParameterizedTest
    @CsvSource({"near, .text", "far, .far"})
    void fileOffsetsMapThroughTheirSegment(String function, String sectionName) throws IOException {
        Fixture fixture = Fixture.ofCase("lld-file-offsets");
        Fixture.Section section = fixture.section(sectionName);
        long offset = section.offset()
                + fixture.symbol(function).start()
                - section.span().start();
        Binary binary = symbolizer.open(fixture.path());
        assertThat(Chains.of(binary.resolve(binary.addressOfFileOffset(offset).orElseThrow())))
                .startsWith(function + " main.c:");
        assertThat(binary.addressOfFileOffset(1L << 40)).isEmpty();
    }

    @Test
    void aRelativeDirectoryAppearsOnce() throws IOException {
        Fixture fixture = Fixture.ofCase("relative-comp-dir");
        assertThat(symbolizer.open(fixture.path()).resolve(fixture.functionAddresses()).stream()
                        .flatMap(answer -> answer.frames().stream())
                        .map(Frame::location)
                        .filter(location -> location != null && location.line() > 0)
                        .map(location -> location.file()))
                .containsOnly("./pkg/main.c", "./pkg/other.c", "./pkg/inc/step.h");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "arm-thumb", "assembly-unit", "big-endian", "code-at-zero", "dwarf5-file-zero", "gc-sections-bfd",
                "gc-sections-lld", "go-inlining", "hot-cold-split", "line-zero", "lto-gcc", "relative-comp-dir",
                "rust-inlining"
            })
    void pureJavaAndLocateGiveTheSameLocations(String name) throws IOException {
        Fixture fixture = Fixture.ofCase(name);
        long[] addresses = fixture.functionAddresses();
        Binary binary = symbolizer.open(fixture.path());
        Binary fallback = pureJava.open(fixture.path());
        var located = Arrays.stream(addresses).mapToObj(binary::locate).toList();
        assertThat(located).anyMatch(location -> location.isPresent());
        for (int i = 0; i < addresses.length; i++) {
            var location = binary.resolve(addresses[i]).location();
            assertThat(fallback.resolve(addresses[i]).location()).isEqualTo(location);
            if (located.get(i).isPresent() || (location != null && location.line() > 0)) {
                assertThat(located.get(i)).contains(location);
            }
        }
    }
}
