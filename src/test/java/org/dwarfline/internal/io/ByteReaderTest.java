package org.dwarfline.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ByteReaderTest {
    private static ByteReader reader(String hex) {
        return new ByteReader(HexFormat.of().parseHex(hex), ByteOrder.LITTLE_ENDIAN, ".debug_line", 0x100);
    }

    /** Tables 7.7 and 7.8 of DWARF 5, and the ends of the range. */
    @ParameterizedTest
    @CsvSource({
        "02, 2, 2",
        "7e, 126, -2",
        "7f, 127, -1",
        "ff00, 127, 127",
        "817f, 16257, -127",
        "8001, 128, 128",
        "807f, 16256, -128",
        "b964, 12857, -3527",
        "ffffffffffffffffff01, -1, -1"
    })
    void readsLeb128(String hex, long unsigned, long signed) throws FormatException {
        assertThat(reader(hex).uleb()).isEqualTo(unsigned);
        assertThat(reader(hex).sleb()).isEqualTo(signed);
    }

    @Property(seed = "1")
    void readsEitherByteOrder(@ForAll long value, @ForAll boolean big) throws FormatException {
        ByteOrder order = big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        byte[] bytes = ByteBuffer.allocate(8).order(order).putLong(value).array();
        assertThat(new ByteReader(bytes, order, "", 0).unsigned(8)).isEqualTo(value);
    }

    @Test
    void anErrorSaysWhere() {
        assertThatIOException().isThrownBy(() -> reader("0102").u32()).withMessageContaining("0x100 of .debug_line");
    }
}
