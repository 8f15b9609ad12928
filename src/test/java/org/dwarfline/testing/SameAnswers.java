package org.dwarfline.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.Resolution;

/** Holds a repackaged binary against the whole one, natively and in pure Java. */
public final class SameAnswers {
    private SameAnswers() {}

    /** The builder is left set to pure Java. */
    public static void as(Fixture whole, Path repackaged, Symbolizer.Builder builder) throws IOException {
        long[] addresses = whole.functionAddresses();
        try (Symbolizer symbolizer = builder.build()) {
            List<Resolution> expected = symbolizer.open(whole.path()).resolve(addresses);
            assertThat(expected).anyMatch(answer -> answer.frames().size() > 1);
            assertThat(symbolizer.open(repackaged).resolve(addresses)).containsExactlyElementsOf(expected);
        }
        try (Symbolizer symbolizer = builder.pureJava().build()) {
            assertThat(symbolizer.open(repackaged).resolve(addresses))
                    .containsExactlyElementsOf(symbolizer.open(whole.path()).resolve(addresses));
        }
    }
}
