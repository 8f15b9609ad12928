package org.dwarfline.internal.collect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SupportPropertiesTest {
    /** The addresses lie across the point where a signed comparison goes wrong. */
    @Property(seed = "1", tries = 300)
    void theLastRangePaintedOverAnAddressShows(@ForAll List<@IntRange(max = 80) Integer> bounds) {
        long base = Long.MAX_VALUE - 40;
        int[] expected = new int[82];
        Arrays.fill(expected, RangeMap.NONE);
        RangePainter painter = new RangePainter();
        for (int i = 0; i + 1 < bounds.size(); i += 2) {
            painter.paint(base + bounds.get(i), base + bounds.get(i + 1), i % 6);
            Arrays.fill(expected, bounds.get(i), Math.max(bounds.get(i), bounds.get(i + 1)), i % 6);
        }
        RangeMap map = painter.finish();
        assertThat(IntStream.range(0, expected.length)
                        .map(i -> map.get(base + i))
                        .toArray())
                .isEqualTo(expected);
        assertThat(map.get(base - 1)).isEqualTo(RangeMap.NONE);
    }

    @Property(seed = "2", tries = 300)
    void radixSortIsAStableUnsignedSort(@ForAll long[] keys) {
        int[] expected = IntStream.range(0, keys.length)
                .boxed()
                .sorted((a, b) -> Long.compareUnsigned(keys[a], keys[b]))
                .mapToInt(index -> index)
                .toArray();
        assertThat(RadixSort.order(LongList.of(keys))).isEqualTo(expected);
    }

    @Property(seed = "3", tries = 20)
    void numberingFollowsFirstSight(@ForAll long step, @ForAll @IntRange(max = 5000) int count) {
        Numbering numbering = new Numbering();
        for (int i = 0; i < 2 * count; i++) {
            assertThat(numbering.numberOf((step | 1) * (i % count))).isEqualTo(i % count);
        }
        numbering.clear();
        assertThat(numbering.numberOf(step | 1)).isZero();
    }
}
