package org.dwarfline.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Resolution;

/** Holds a repackaged binary against the whole one, natively and in pure Java. */
public final class SameAnswers {
    private SameAnswers() {}

    /** In split units clang gives inlined calls range lists, and so no start address. */
    private static List<Resolution> withoutStarts(List<Resolution> answers) {
        return answers.stream()
                .map(answer -> new Resolution(
                        answer.frames().stream()
                                .map(frame -> new Frame(frame.subprogram(), frame.location(), frame.inlined(), 0))
                                .toList(),
                        answer.miss()))
                .toList();
    }

    /** The builder is left set to pure Java. */
    public static void as(Fixture whole, Path repackaged, Symbolizer.Builder builder) throws IOException {
        long[] addresses = whole.functionAddresses();
        try (Symbolizer symbolizer = builder.build()) {
            List<Resolution> expected = symbolizer.open(whole.path()).resolve(addresses);
            assertThat(expected).anyMatch(answer -> answer.frames().size() > 1);
            assertThat(withoutStarts(symbolizer.open(repackaged).resolve(addresses)))
                    .isEqualTo(withoutStarts(expected));
        }
        try (Symbolizer symbolizer = builder.pureJava().build()) {
            assertThat(symbolizer.open(repackaged).resolve(addresses))
                    .containsExactlyElementsOf(symbolizer.open(whole.path()).resolve(addresses));
        }
    }
}
