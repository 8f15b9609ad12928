package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Fixture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DamageTest {
    private final Symbolizer symbolizer = Symbolizer.create();

    @AfterEach
    void close() {
        symbolizer.close();
    }

    /** The offsets are those of DWARF 5's headers, in the first of two units. */
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "unit length too long,     .debug_info,  0, 0x7fffff00",
        "unit length too short,    .debug_info,  0, 0x40",
        "unit length zero,         .debug_info,  0, 0",
        "unit version,             .debug_info,  4, 0x08010063",
        "abbreviation offset,      .debug_info,  8, 0x7fffff00",
        "root entry,               .debug_info, 12, 0x7fffffff",
        "line program length,      .debug_line,  0, 0x7fffff00",
        "line program version,     .debug_line,  4, 0x00080063",
        "line program header size, .debug_line,  8, 0x7fffff00"
    })
    void aDamagedUnitCostsOnlyItsOwnAddresses(String what, String section, int offset, int word) throws IOException {
        Fixture fixture = Fixture.mixed("g++ -gdwarf-5 -O1");
        ByteBuffer image = ByteBuffer.wrap(fixture.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        image.putInt((int) fixture.section(section).offset() + offset, word);
        long[] second = fixture.symbol("_ZN8geometry5otherEi").addresses().toArray();
        long[] first = fixture.symbol("_ZL5locali").addresses().toArray();

        Binary sound = symbolizer.open(fixture.path());
        Binary damaged = symbolizer.open(what, image);
        assertThat(damaged.resolve(second)).isEqualTo(sound.resolve(second));
        assertThat(damaged.resolve(first)).isNotEmpty().zipSatisfy(sound.resolve(first), (result, whole) -> {
            assertThat(result.miss()).isNotNull().returns(Miss.Reason.DAMAGED_UNIT, Miss::reason);
            assertThat(result.location() == null ? 0 : result.location().line())
                    .isEqualTo(section.equals(".debug_info") ? whole.location().line() : 0);
        });
        try (Symbolizer pure = Symbolizer.builder().pureJava().build()) {
            assertThat(pure.open(what, image).resolve(second))
                    .isEqualTo(pure.open(fixture.path()).resolve(second));
        }
    }

    @Test
    void aWildOffsetOfARangeListIsNotFollowed() throws IOException {
        Fixture fixture = Fixture.mixed("clang++ -gdwarf-5 -gdwarf64 -O2");
        ByteBuffer image = ByteBuffer.wrap(fixture.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        // The table follows a 64-bit header, which ends in its length.
        int table = (int) fixture.section(".debug_rnglists").offset() + 20;
        for (int entry = 0; entry < image.getInt(table - 4); entry++) {
            image.putLong(table + 8 * entry, 0x9d9d9d9d9d9d9d9dL);
        }
        assertThat(symbolizer.open("wild", image).resolve(fixture.functionAddresses()))
                .anyMatch(answer -> answer.miss() != null && answer.miss().reason() == Miss.Reason.DAMAGED_UNIT);
    }

    @Test
    void aDamagedCompressedSectionIsNamed() throws IOException {
        Fixture fixture = Fixture.mixed("g++ -g -gz -O2");
        byte[] image = fixture.bytes();
        image[(int) fixture.section(".debug_line").offset() + 60] ^= 0x55;
        for (Symbolizer each :
                List.of(symbolizer, Symbolizer.builder().pureJava().build())) {
            assertThatIOException()
                    .isThrownBy(() -> each.open("app", ByteBuffer.wrap(image)))
                    .withMessageStartingWith("app: cannot inflate .debug_line");
        }
    }

    @Test
    void aUnitThatClaimsTooMuchDoesNotHideTheNext() throws IOException {
        Fixture fixture = Fixture.compile(
                "gcc -gdwarf-4 -O1 testdata/cases/dwz-altlink/main.c testdata/cases/dwz-altlink/other.c");
        ByteBuffer image = ByteBuffer.wrap(fixture.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        Fixture.Span main = fixture.symbol("main");
        int lowPc = (int) fixture.section(".debug_info").offset();
        while (image.getLong(lowPc) != main.start()) {
            lowPc++;
        }
        long[] next = fixture.symbol("other").addresses().toArray();
        List<Resolution> expected = symbolizer.open(fixture.path()).resolve(next);
        assertThat(symbolizer.open("longer", image.putLong(lowPc + 8, 0x1000)).resolve(next))
                .isEqualTo(expected);
        assertThat(symbolizer.open("moved", image.putLong(lowPc, next[3])).resolve(next))
                .isEqualTo(expected);
    }
}
