package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.dwarfline.dwarf.Die;
import org.dwarfline.dwarf.DwTag;
import org.dwarfline.dwarf.Dwarf;
import org.dwarfline.model.Address;
import org.dwarfline.model.FunctionMatch;
import org.dwarfline.model.LineMatch;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReverseQueriesTest {
    private final Symbolizer symbolizer = Symbolizer.create();

    private static List<Long> addresses(LineMatch match) {
        return match.copies().stream().map(copy -> copy.address().value()).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"g++ -g -O0", "clang++ -g -O0", "g++ -g -O2"})
    void linesGiveGdbsAddresses(String compiler) throws IOException {
        Fixture fixture = Fixture.mixed(compiler);
        for (String query : List.of("shapes.h:5", "shapes.h:6", "shapes.h:15", "other.cc:7", "shapes.cc:17")) {
            List<Long> expected = Pattern.compile("0x(\\w+) in ")
                    .matcher(Tools.run(
                            "gdb -nx -batch -ex", "break " + query, "-ex", "info breakpoints", fixture.path()))
                    .results()
                    .map(match -> Long.parseLong(match.group(1), 16))
                    .distinct()
                    .toList();
            String[] parts = query.split(":", -1);
            assertThat(addresses(symbolizer.open(fixture.path()).addressesOf(parts[0], Integer.parseInt(parts[1]))))
                    .as(query)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void filesMatchOnWholeComponentsAndEmptyLinesMove() throws IOException {
        Binary binary = symbolizer.open(Fixture.demo().path());
        long restart = Fixture.demo().symbol("restart").start();
        for (String file : List.of("demo.c", "./demo.c", "src/demo.c", "/src/demo.c")) {
            assertThat(addresses(binary.addressesOf(file, 2))).containsExactly(restart);
        }
        for (String file : List.of("emo.c", "rc/demo.c", "/demo.c")) {
            assertThat(binary.addressesOf(file, 2).copies()).isEmpty();
        }
        assertThat(binary.addressesOf("demo.c", 2).moved()).isFalse();
        assertThat(binary.addressesOf("demo.c", 10))
                .returns(true, LineMatch::moved)
                .returns(11, LineMatch::line);
        assertThat(binary.addressesOf("demo.c", 99).copies()).isEmpty();
    }

    @Test
    void discardedLinesHaveNoAddressesAndSectionsAreNamed() throws IOException {
        assertThat(symbolizer
                        .open(Fixture.ofCase("gc-sections-bfd").path())
                        .addressesOf("dead.c", 4)
                        .line())
                .isEqualTo(13);
        assertThat(symbolizer
                        .open(Fixture.ofCase("code-at-zero").path())
                        .addressesOf("fw.c", 20)
                        .copies())
                .isEmpty();
        assertThat(symbolizer
                        .open(Fixture.ofCase("relocatable-module").path())
                        .addressesOf("a.c", 4)
                        .copies())
                .map(copy -> copy.address().section())
                .containsExactlyInAnyOrder(".text", ".init.text");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            other;                      geometry::other(int)
            geometry::other;            geometry::other(int)
            ::geometry::other(int);     geometry::other(int)
            _ZN8geometry5otherEi;       geometry::other(int)
            local;                      local(int)
            _ZL5locali;                 local(int)
            Box<long>::area;            geometry::Box<long>::area() const
            Box::area;                  geometry::Box<int>::area() const|geometry::Box<long>::area() const
            Counter::operator();        (anonymous namespace)::Counter::operator()(int)
            _start;                     _start
            metry::other;
            other(long);
            """)
    void functionsAreFoundByAnyOfTheirNames(String query, String expected) throws IOException {
        assertThat(symbolizer.open(Fixture.mixed("g++ -g -O1").path()).functionsNamed(query))
                .map(match -> match.subprogram().linkageName().demangled().toString())
                .containsExactlyInAnyOrder(expected == null ? new String[0] : expected.split("\\|"));
    }

    @Test
    void aFunctionHasAllItsPiecesAndInlinedCalls() throws IOException {
        Fixture fixture = Fixture.ofCase("hot-cold-split");
        Fixture.Span hot = fixture.symbol("work");
        Fixture.Span cold = fixture.symbol("work.cold");
        assertThat(symbolizer.open(fixture.path()).functionsNamed("work").get(0).instances())
                .containsExactly(new FunctionMatch.Instance(
                        false,
                        List.of(
                                new FunctionMatch.Piece(new Address(hot.start(), null), hot.size()),
                                new FunctionMatch.Piece(new Address(cold.start(), null), cold.size()))));
        // shapes.cc, other.cc and shared call twice 1 + 1 + 2 times, and each of two Box types once.
        assertThat(symbolizer.open(Fixture.mixed("g++ -g -O0").path()).functionsNamed("geometry::twice"))
                .singleElement()
                .satisfies(match -> assertThat(match.instances()).hasSize(6).allMatch(FunctionMatch.Instance::inlined));
    }

    @Test
    void entriesAreFoundThroughNamespaces() throws IOException {
        try (Dwarf dwarf = Dwarf.open(Fixture.mixed("g++ -g -O1").path())) {
            assertThat(dwarf.entriesNamed("geometry::Box<int>"))
                    .map(Die::tag)
                    .containsExactly(DwTag.STRUCTURE_TYPE, DwTag.STRUCTURE_TYPE);
            assertThat(dwarf.entriesNamed("Box<long int>::width")).map(Die::tag).containsExactly(DwTag.MEMBER);
            assertThat(dwarf.entriesNamed("::sink")).map(Die::tag).containsOnly(DwTag.VARIABLE);
            assertThat(dwarf.entriesNamed("geometry::other"))
                    .anyMatch(die -> !die.ranges().isEmpty());
            assertThat(dwarf.entriesNamed("::other")).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gcc -gdwarf-4",
                "gcc -gdwarf-5 -gsplit-dwarf",
                "clang -gdwarf-5",
                "clang -gdwarf-4 -gsplit-dwarf"
            })
    void anAddressGivesItsVariableEvenWithNoSymbols(String compiler) throws IOException {
        Fixture fixture = Fixture.compile(compiler + " testdata/mixed/globals.c");
        String symbols = Tools.run("llvm-nm -P", fixture.path());
        Tools.run("objcopy --strip-all --keep-section=.debug*", fixture.path(), fixture.path() + ".bare");
        for (String row : List.of("table 40 1", "hidden 8 2", "banner 10 3", "calls 2 7")) {
            String[] expected = row.split(" ", -1);
            long start =
                    Long.parseLong(symbols.replaceFirst("(?s).*\\b" + expected[0] + "\\S* \\w (\\w+).*", "$1"), 16);
            for (String suffix : List.of("", ".bare")) {
                var variable = symbolizer
                        .open(Path.of(fixture.path() + suffix))
                        .variableAt(start + Integer.parseInt(expected[1]) - 1)
                        .orElseThrow();
                assertThat(variable.name()).contains(expected[0]);
                assertThat(variable.start()).isEqualTo(start);
                assertThat(variable.size() + " " + variable.declaration())
                        .matches(expected[1] + " .*globals.c:" + expected[2]);
            }
        }
    }
}
