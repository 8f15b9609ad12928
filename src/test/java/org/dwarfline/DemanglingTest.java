package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.cli.Commands;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.dwarfline.testing.CondaTools;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Names against the tools that the drop-ins stand in for, and short names against the source. */
@Tag("conda")
class DemanglingTest {
    private static final String INPUT_FILE = "testdata/names/mangled.txt";

    @TempDir
    Path folder;

    /** An object in which name number N is at address N. */
    private Path objectOf(List<String> names) throws IOException {
        String source = names.stream()
                .map(name -> ".type \"%1$s\", @function\n\"%1$s\": nop\n.size \"%1$s\", 1\n".formatted(name))
                .collect(Collectors.joining());
        Path object = folder.resolve("names.o");
        Tools.run("as -o", object, Files.writeString(folder.resolve("names.s"), source));
        return object;
    }

    private static String addresses(List<String> names) {
        return Fixture.asInput(LongStream.range(0, names.size()).toArray());
    }

    private static List<String> namesIn(String answers) {
        return answers.lines()
                .map(line -> StringUtils.substringBeforeLast(line, " at "))
                .toList();
    }

    private static List<String> ours(List<String> names, String command, Path file) {
        return namesIn(
                Commands.run(addresses(names), command + " -f -p -e", file).out());
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "gnu-v3", "java", "gnat", "dlang", "rust", "none"})
    void addr2lineSpellsAsGnuWhereThatCan(String style) throws IOException {
        List<String> names = Files.readAllLines(Path.of(INPUT_FILE));
        Path object = objectOf(names);
        List<String> gnu = namesIn(Tools.feed(addresses(names), "addr2line -f -p --demangle=" + style + " -e", object));
        List<String> ours = ours(names, "addr2line --demangle=" + style, object);
        for (int i = 0; i < names.size(); i++) {
            boolean mayReadMore = gnu.get(i).equals(names.get(i)) && style.matches("auto|gnu-v3|java");
            if (!mayReadMore && !names.get(i).startsWith("__imp_")) {
                assertThat(ours.get(i)).isEqualTo(gnu.get(i));
            }
        }
    }

    @Test
    void noNameThatLlvmReadsStaysMangledWithOrWithoutAnIndex() throws IOException {
        List<String> names = Files.readAllLines(Path.of(INPUT_FILE));
        Path object = objectOf(names);
        Path index = folder.resolve("index");
        Commands.run("", "index -o", index, object);
        List<String> llvm = Tools.feed(String.join("\n", names), CondaTools.llvm22("llvm-cxxfilt"))
                .lines()
                .toList();
        for (Path file : List.of(object, index)) {
            List<String> asLlvm = ours(names, "llvm-symbolizer --output-style=GNU", file);
            List<String> asGnu = ours(names, "addr2line -C", file);
            for (int i = 0; i < names.size(); i++) {
                if (!llvm.get(i).equals(names.get(i))) {
                    assertThat(asLlvm.get(i)).isEqualTo(llvm.get(i));
                    assertThat(asGnu.get(i)).isNotEqualTo(names.get(i));
                }
            }
        }
        assertThat(llvm).filteredOn(names::contains).hasSizeLessThan(6);
    }

    @Test
    void constraintsAndExplicitObjectsAreRead() throws IOException {
        Fixture fixture = Fixture.ofCase("cxx-constraints");
        String input = Files.readString(fixture.path().resolveSibling("address"));
        assertThat(Commands.run(input, "addr2line -fCe", fixture.path()).out())
                .containsSubsequence("twice<int>(", "thrice<int>(", "fixed<3>(", "Self::get(");
    }

    @ParameterizedTest
    @ValueSource(strings = {"constrained", "ns::constrained", "ns::constrained<int>", "ns::constrained<int>(int)"})
    void aConstrainedFunctionIsFoundByName(String query) throws IOException {
        Fixture fixture = Fixture.compile("clang++ -std=c++23 -g -O0 -fno-exceptions testdata/names/short.cc");
        try (Symbolizer symbolizer = Symbolizer.builder().build()) {
            assertThat(symbolizer.open(fixture.path()).functionsNamed(query))
                    .singleElement()
                    .matches(
                            match -> match.subprogram().linkageName().toString().startsWith("_ZN2ns11constrained"));
        }
    }

    @Test
    void shortNamesAreTheSourcesWithOrWithoutAnIndex() throws IOException {
        Path source = Path.of("testdata/names/short.cc");
        List<String> expected = Files.readAllLines(source).stream()
                .map(line -> StringUtils.substringAfter(line, "  // "))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toCollection(ArrayList::new));
        expected.add("non-virtual thunk to ns::Box::second");
        Fixture fixture = Fixture.compile("clang++ -std=c++23 -g -O0 -fno-exceptions " + source);
        try (Symbolizer symbolizer = Symbolizer.builder().build()) {
            Path index = symbolizer
                    .open(fixture.path())
                    .saveIndex(folder.resolve("index"))
                    .path();
            for (Path file : List.of(fixture.path(), index)) {
                Binary binary = symbolizer.open(file);
                assertThat(fixture.symbols().stream()
                                .filter(symbol -> symbol.name().matches("main|_Z.*")
                                        && !symbol.name().contains("SideC"))
                                .map(symbol -> binary.resolve(symbol.start())
                                        .frames()
                                        .getLast()
                                        .shortName())
                                .map(name -> name.replaceAll("'lambda'|\\{lambda#1}", "lambda"))
                                .filter(name -> !name.equals("Base::Base")))
                        .hasSameElementsAs(expected);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            _ZN5meter14Gauge$LT$T$GT$5outer17h0123456789abcdefE; meter::Gauge::outer
            _ZN42_$LT$a..Vec$LT$T$GT$$u20$as$u20$b..Dup$GT$3dup17h0123456789abcdefE; <a::Vec as b::Dup>::dup
            _RINvC5meter5outerFhEhE;            meter::outer
            _RNCINvC5meter5outerhE0;            meter::outer::{closure#0}
            _D3std4workFiAaZv;                  std.work
            _Z1fv.cold;                         f
            _ZN1AltITk5SmalliEEbT_.cold;        A::operator<
            _ZN1AcvPFviEEv;                     A::operator void (*)(int)
            main.(*List[go.shape.[]int]).Push;  main.(*List).Push
            -[View draw:];                      -[View draw:]
            max<std::pair<int, int> >;          max
            """)
    void otherShortNames(String name, String expected) throws IOException {
        try (Symbolizer symbolizer = Symbolizer.builder().build()) {
            assertThat(symbolizer
                            .open(objectOf(List.of(name)))
                            .resolve(0)
                            .frames()
                            .getFirst()
                            .shortName())
                    .isEqualTo(expected);
        }
    }

    @Test
    void anyTextHasAShortNameThatIsNoLonger() {
        String[] pieces = {
            "operator",
            " ",
            "<",
            ">",
            "(",
            ")",
            "[",
            "]",
            "::",
            "f",
            " const",
            " requires ",
            "{",
            "}",
            "@",
            "*",
            "'",
            " to ",
            "&"
        };
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            String readable = random.ints(1 + random.nextInt(12), 0, pieces.length)
                    .mapToObj(i -> pieces[i])
                    .collect(Collectors.joining());
            Text name = Text.name(
                    List.of("_Z", "_R", "_D1").get(round % 3).getBytes(StandardCharsets.UTF_8), _ -> Text.of(readable));
            assertThat(new Frame(new Subprogram(name, null, null, 0), null, false, 0).shortName())
                    .hasSizeLessThanOrEqualTo(readable.length());
        }
    }

    /** Each is past a limit on stack, memory or time, or near one. The prefix is one that only LLVM's demangler reads. */
    static Stream<String> hostileNames() {
        String start = "_Z1fITnDaLi3EJEJ" + "i".repeat(60) + "EEv";
        String deep = "P".repeat(3000);
        return Stream.of(
                start + "P".repeat(19_000) + "i",
                start + "DT" + "ng".repeat(9000) + "Li1EE",
                start + "DpFvT1_DpFvT0_".repeat(9) + "E".repeat(18),
                start + "1a"
                        + IntStream.range(0, 34)
                                .mapToObj(i -> "FvS%1$s_S%1$s_E"
                                        .formatted(Integer.toString(i, 36).toUpperCase(Locale.ROOT)))
                                .collect(Collectors.joining()),
                "_ZNH1Acv" + deep + "Fv" + "T_".repeat(100) + "EIS2BE_EEv",
                "_D1a" + "P".repeat(19_000) + "i",
                "_D1aF" + "PPPPPPPPQi".repeat(1500) + "Zv",
                "_D" + "__T1aS".repeat(2000),
                "aSO__".repeat(3000) + "a");
    }

    @ParameterizedTest(name = "name {index}")
    @MethodSource("hostileNames")
    void aHostileNameGetsAnAnswerInEveryStyle(String name) throws IOException {
        Path object = objectOf(List.of(name, "_Z1fv"));
        for (String command :
                List.of("addr2line -C", "addr2line --demangle=gnat", "llvm-symbolizer --output-style=GNU")) {
            assertThat(ours(List.of(name, "_Z1fv"), command, object))
                    .hasSize(2)
                    .last()
                    .isIn("f()", "<_Z1fv>");
        }
    }
}
