package org.dwarfline.internal.text;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LineReaderTest {
    private static final int LIMIT = 100;

    /** The JDK's own splitting gives the expected lines. */
    @Property(tries = 30, seed = "13")
    void linesDoNotDependOnHowTheInputArrives(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder();
        while (text.length() < 300_000) {
            text.append("a".repeat(random.nextInt(random.nextBoolean() ? 3 : 3 * LIMIT)));
            text.append(List.of("\n", "\r", "\r\n", "").get(random.nextInt(4)));
        }
        int longestRead = 1 << random.nextInt(19);
        InputStream in = new ByteArrayInputStream(text.toString().getBytes(US_ASCII)) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, Math.min(length, 1 + random.nextInt(longestRead)));
            }

            @Override
            public synchronized int available() {
                return random.nextBoolean() ? 0 : super.available();
            }
        };
        LineReader reader = new LineReader(in, LIMIT, null);
        List<String> lines = new ArrayList<>();
        for (Line line = reader.nextWords(true); line != null; line = reader.nextWords(true)) {
            lines.add(line.takeRest());
            assertThat(reader.number()).isEqualTo(lines.size());
        }
        assertThat(lines)
                .isEqualTo(text.toString()
                        .lines()
                        .map(line -> line.length() > LIMIT ? "" : line)
                        .toList());
    }
}
