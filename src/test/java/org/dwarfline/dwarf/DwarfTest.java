package org.dwarfline.dwarf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DwarfTest {
    private static Stream<Die> entries(Dwarf dwarf) {
        return dwarf.units().stream()
                .flatMap(unit -> Stream.concat(Stream.of(unit.root()), unit.root().descendants().stream()));
    }

    private static Die named(Dwarf dwarf, int tag, String name) {
        return entries(dwarf)
                .filter(die ->
                        die.tag() == tag && die.name().filter(name::equals).isPresent())
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"g++ -gdwarf-4 -O2 -fdebug-types-section", "g++ -g -gz -O2", "clang++ -gdwarf-5 -O2"})
    void visitsTheEntriesThatDwarfdumpLists(String compiler) throws IOException {
        Fixture fixture = Fixture.mixed(compiler);
        List<String> expected = Pattern.compile("(?m)^0x(\\p{XDigit}+): ( *)DW_TAG")
                .matcher(Tools.run("llvm-dwarfdump --debug-info --debug-types", fixture.path()))
                .results()
                .map(match -> Long.parseLong(match.group(1), 16) + " at depth "
                        + match.group(2).length() / 2)
                .toList();
        try (Dwarf dwarf = Dwarf.open(fixture.path())) {
            assertThat(entries(dwarf).map(die -> die.offset() + " at depth " + die.depth()))
                    .hasSizeGreaterThan(50)
                    .containsExactlyElementsOf(expected);
        }
    }

    @Test
    void findsInlinedCallsAsBabeltraceDoes() throws IOException {
        Fixture demo = Fixture.demo();
        Fixture.Span code = demo.symbol("restart");
        try (Dwarf dwarf = Dwarf.open(demo.path())) {
            Die restart = named(dwarf, DwTag.SUBPROGRAM, "restart");
            assertThat(restart.ranges()).containsExactly(new AddressRange(code.start(), code.end()));
            assertThat(restart.contains(code.end())).isFalse();
            assertThat(restart.callLine()).isEmpty();
            assertThat(restart.descendants().stream()
                            .filter(die -> die.tag() == DwTag.INLINED_SUBROUTINE && die.contains(code.start()))
                            .map(die -> die.name().get() + " " + die.callFile().get() + ":"
                                    + die.callLine().getAsInt()))
                    .containsExactly("reset /src/demo.c:12", "store /src/demo.c:6");
        }
    }

    @Test
    void readsAttributesOfEveryKind() throws IOException {
        try (Dwarf dwarf = Dwarf.open(Fixture.demo().path())) {
            Die requests = named(dwarf, DwTag.VARIABLE, "requests");
            assertThat(requests.attribute(DwAt.DECL_LINE).get().asLong()).isEqualTo(9);
            assertThat(requests.unit()
                            .file(requests.attribute(DwAt.DECL_FILE).get().asLong()))
                    .contains("/src/demo.c");
            assertThat(requests.attribute(DwAt.EXTERNAL).get().asFlag()).isTrue();
            // DW_OP_addr, then the address.
            assertThat(requests.attribute(DwAt.LOCATION).get().asBytes())
                    .hasSize(9)
                    .startsWith(0x03);
            Die type = requests.attribute(DwAt.TYPE).get().asDie();
            assertThat(type.tag()).isEqualTo(DwTag.VOLATILE_TYPE);
            assertThat(type.attribute(DwAt.TYPE).get().asDie().name()).contains("int");
            assertThat(dwarf.entry(type.offset())).isEqualTo(type);
            assertThatIllegalStateException()
                    .isThrownBy(requests.attribute(DwAt.NAME).get()::asLong);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gcc -gdwarf-3 -O2", "gcc -gdwarf-5 -O2", "clang -gdwarf-4 -O2", "clang -gdwarf-5 -O2"})
    void libdwsRowsAgreeWithTheJavaDecoder(String compiler) throws IOException {
        Fixture fixture = Fixture.compile(compiler + " testdata/cases/hot-cold-split/main.c");
        try (Dwarf dwarf = Dwarf.open(fixture.path());
                Symbolizer pure = Symbolizer.builder().pureJava().build()) {
            Binary binary = pure.open(fixture.path());
            List<LineRow> rows = dwarf.units().iterator().next().lines();
            assertThat(rows)
                    .hasSizeGreaterThan(10)
                    .anyMatch(LineRow::isStatement)
                    .anyMatch(LineRow::endsSequence);
            for (int i = 0; i + 1 < rows.size(); i++) {
                LineRow row = rows.get(i);
                boolean isAtSequenceEnd = i > 0
                        && rows.get(i - 1).endsSequence()
                        && rows.get(i - 1).address() == row.address();
                if (!row.endsSequence()
                        && !isAtSequenceEnd
                        && row.address() != rows.get(i + 1).address()) {
                    assertThat(binary.locate(row.address()))
                            .contains(new SourceLocation(
                                    Text.of(row.file()), row.line(), row.column(), row.discriminator()));
                }
            }
        }
    }

    @Test
    void refusesClearlyAndThrowsAfterClose() throws IOException {
        assertThatIOException()
                .isThrownBy(() -> Dwarf.open(Fixture.ofCase("stripped-gap").path()))
                .withMessageContaining("binary: the file has no DWARF");
        Dwarf dwarf = Dwarf.open(Fixture.demo().path());
        Die root = dwarf.units().iterator().next().root();
        dwarf.close();
        dwarf.close();
        assertThatIllegalStateException().isThrownBy(root::name);
    }
}
