package org.dwarfline.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.BigRange;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.text.Line;

class NumberPropertiesTest {
    @Property(seed = "1")
    void numbersAreReadIfTheyFit(@ForAll @BigRange(min = "0", max = "40000000000000000000") BigInteger number) {
        for (String text : new String[] {number.toString(), "0x" + number.toString(16), "0" + number.toString(8)}) {
            Line line = Line.of(text);
            assertThat(line.takeNumber(10)).isEqualTo(number.bitLength() <= 64);
            if (number.bitLength() <= 64) {
                assertThat(line.number()).isEqualTo(number.longValue());
            }
        }
    }

    @Property(seed = "2")
    void numbersAreWrittenAsTheJdkWritesThem(@ForAll int line, @ForAll long address) throws IOException {
        Output output = new Output();
        output.decimal(line);
        output.hex(address, 8);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        output.drainTo(bytes);
        assertThat(bytes.toString(US_ASCII)).isEqualTo(Integer.toUnsignedString(line) + "0x%08x".formatted(address));
    }
}
