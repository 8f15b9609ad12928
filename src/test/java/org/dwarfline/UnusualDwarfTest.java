package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.dwarfline.dwarf.Dwarf;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.LineMatch;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DWARF as some compilers and linkers write it. The answers are at the top of each case's build.sh. */
class UnusualDwarfTest {
    private final Symbolizer symbolizer = Symbolizer.create();
    private final Symbolizer pureJava = Symbolizer.builder().pureJava().build();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        symbolizer.close();
        pureJava.close();
    }

    private static List<String> byByte(Binary binary, Fixture fixture, String symbol) {
        return fixture.symbol(symbol)
                .addresses()
                .mapToObj(binary::resolve)
                .map(Chains::of)
                .toList();
    }

    /** The file natively, in pure Java, and from its index. */
    private List<Binary> everyWay(Fixture fixture) throws IOException {
        Binary binary = symbolizer.open(fixture.path());
        binary.saveIndex(folder.resolve("index"));
        return List.of(binary, pureJava.open(fixture.path()), symbolizer.open(folder.resolve("index")));
    }

    @Test
    void twoByteAddresses() throws IOException {
        Fixture fixture = Fixture.ofCase("avr-two-byte-addresses");
        Fixture larger = new Fixture(fixture.path().resolveSibling("larger"));
        assertThat(byByte(symbolizer.open(fixture.path()), fixture, "work"))
                .startsWith("leaf main.c:4 < work main.c:8");
        assertThat(byByte(symbolizer.open(larger.path()), larger, "work")).startsWith("work larger.c:9");
        try (Dwarf dwarf = Dwarf.open(fixture.path())) {
            Fixture.Span work = fixture.symbol("work");
            assertThat(dwarf.entriesNamed("work").getFirst().ranges())
                    .containsExactly(new AddressRange(work.start(), work.end()));
        }
    }

    @ParameterizedTest
    @CsvSource({"3, 3", "4, 4", "5, 5", "4, 5", "5, 4"})
    void twoByteAddressesInRangeListsAndSeveralUnitsAreReadAsLlvmDoes(int first, int second) throws IOException {
        String compiler =
                "clang++ --target=avr -mmcu=atmega328p -w -O2 -fno-exceptions -ffunction-sections -c -gdwarf-";
        Fixture linked = new Fixture(folder.resolve("linked"));
        Tools.run(
                "ld.lld --unresolved-symbols=ignore-all -e main -Ttext=0x100 -o",
                linked.path(),
                Fixture.compile(compiler + first + " testdata/mixed/shapes.cc").path(),
                Fixture.compile(compiler + second + " testdata/mixed/other.cc").path());
        long[] addresses = linked.functionAddresses();
        List<String> expected =
                List.of(Tools.feed(Fixture.asInput(addresses), "llvm-symbolizer --functions=none -e", linked.path())
                        .split("\n\n"));
        assertThat(expected).anyMatch(answer -> answer.contains("\n"));
        assertThat(symbolizer.open(linked.path()).resolve(addresses))
                .map(answer -> answer.frames().stream()
                        .map(frame -> Chains.inFull(frame.location()))
                        .collect(Collectors.joining("\n")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"binary", "bare"})
    void aCallWithOnlyALineIsInItsCallersFile(String name) throws IOException {
        Fixture fixture = new Fixture(Fixture.ofCase("call-line-only").path().resolveSibling(name));
        assertThat(Tools.run("llvm-dwarfdump", fixture.path()))
                .contains("DW_AT_call_line")
                .doesNotContain("DW_AT_call_file");
        assertThat(byByte(symbolizer.open(fixture.path()), fixture, "work"))
                .contains("leaf leaf.h:2 < middle middle.h:5 < work main.c:5");
    }

    @Test
    void rowsOutsideTheirUnitsRangesAreKept() throws IOException {
        Fixture fixture = Fixture.ofCase("stray-rows");
        for (Binary binary : everyWay(fixture)) {
            assertThat(byByte(binary, fixture, "inside")).containsExactly("inside stray.c:10", "inside stray.c:11");
            assertThat(byByte(binary, fixture, "after")).containsExactly("after stray.c:20", "after stray.c:21");
            assertThat(byByte(binary, fixture, "apart")).containsExactly("apart stray.c:30", "apart stray.c:31");
            assertThat(byByte(binary, fixture, "claimed")).containsExactly("claimed stray.c:40", "claimed stray.c:41");
            assertThat(binary.locate(fixture.symbol("between").start())).isEmpty();
        }
        assertThat(symbolizer.open(fixture.path()).addressesOf("stray.c", 30).copies())
                .map(LineMatch.Copy::address)
                .containsExactly(Address.of(fixture.symbol("apart").start()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"g++", "clang++", "g++ -ffunction-sections -gdwarf-4"})
    void bothPathsAgreeOnEveryByteOfCode(String compiler) throws IOException {
        Fixture fixture = Fixture.mixed(compiler + " -g -O2");
        Binary binary = symbolizer.open(fixture.path());
        Binary fallback = pureJava.open(fixture.path());
        List<Optional<SourceLocation>> located = fixture.section(".text")
                .span()
                .addresses()
                .mapToObj(fallback::locate)
                .toList();
        assertThat(located).anyMatch(Optional::isPresent);
        assertThat(fixture.section(".text").span().addresses().mapToObj(binary::locate))
                .isEqualTo(located);
    }

    @Test
    void aSequenceMayStepBackwards() throws IOException {
        Fixture fixture = Fixture.ofCase("backward-sequence");
        for (Binary binary : everyWay(fixture)) {
            assertThat(byByte(binary, fixture, "low"))
                    .containsExactly("low moved.c:10", "low moved.c:11", "low", "low moved.c:12");
            assertThat(byByte(binary, fixture, "high"))
                    .containsExactly("high moved.c:20", "high moved.c:20", "high moved.c:21", "high moved.c:21");
            assertThat(byByte(binary, fixture, "between")).containsOnly("between");
            assertThat(byByte(binary, fixture, "above")).containsOnly("above");
        }
    }

    @Test
    void aSplitUnitsRangeListsMayStayInTheBinary() throws IOException {
        Fixture fixture = Fixture.ofCase("split-lists-in-binary");
        String inlined = "leaf split.c:2 < work split.c:7";
        assertThat(byByte(symbolizer.open(fixture.path()), fixture, "work"))
                .containsExactly("work split.c:6", inlined, "work split.c:8", inlined, "work split.c:9");
    }

    @ParameterizedTest
    @ValueSource(strings = {".debug_info .debug_line", ".debug_line", ".debug_info"})
    void anUnknownVersionIsNamedAndCostsOnlyItsUnit(String sections) throws IOException {
        Fixture fixture = Fixture.mixed("g++ -g -O2");
        byte[] image = fixture.bytes();
        for (String section : sections.split(" ", -1)) {
            image[(int) fixture.section(section).offset() + 4] = 6;
        }
        for (Symbolizer each : sections.contains("line") ? List.of(symbolizer, pureJava) : List.of(symbolizer)) {
            Binary binary = each.open("future", ByteBuffer.wrap(image));
            assertThat(binary.resolve(fixture.symbol("main").start()).miss().detail())
                    .contains("unknown DWARF version 6");
            assertThat(Chains.in(binary, fixture.symbol("_ZN8geometry5otherEi")))
                    .anyMatch(chain -> chain.contains("other.cc:"));
        }
    }

    @Test
    void soIsThatOfADebugFile() throws IOException {
        Fixture fixture = Fixture.demo();
        byte[] image = fixture.bytes();
        image[(int) fixture.section(".debug_info").offset() + 4] = 6;
        Path debugFile = Files.write(folder.resolve("app.debug"), image);
        Tools.run("objcopy --strip-debug --add-gnu-debuglink", debugFile, fixture.path(), folder.resolve("app"));
        assertThat(symbolizer
                        .open(folder.resolve("app"))
                        .resolve(fixture.symbol("main").start())
                        .miss()
                        .detail())
                .contains("unknown DWARF version 6");
    }
}
