package org.dwarfline.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressColumnTest {
    @Test
    void aStringOfDecimalDigitsNeedsARadix() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AddressColumn.toLong("160329", 0))
                .withMessageContainingAll("0x", "radix(10)", "radix(16)");
        assertThat(AddressColumn.toLong("160329", 10)).isEqualTo(160329);
        assertThat(AddressColumn.toLong("160329", 16)).isEqualTo(0x160329);
        assertThat(AddressColumn.toLong("1a40", 0)).isEqualTo(0x1a40);
        assertThatIllegalArgumentException().isThrownBy(() -> AddressColumn.toLong("1a40", 10));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 16})
    void aNumberOrAPrefixNeedsNone(int radix) {
        assertThat(AddressColumn.toLong("0x1140", radix)).isEqualTo(0x1140);
        assertThat(AddressColumn.toLong(1140L, radix)).isEqualTo(1140);
        assertThat(AddressColumn.toLong(0x80001140, radix)).isEqualTo(0x80001140L);
        assertThat(AddressColumn.toLong(new BigDecimal("18446744073709551615"), radix))
                .isEqualTo(-1);
        assertThatIllegalArgumentException().isThrownBy(() -> AddressColumn.toLong(null, radix));
    }
}
