package org.dwarfline.backtrace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.dwarfline.Symbolizer;
import org.dwarfline.testing.Fixture;

class PassThroughPropertiesTest {
    private static final List<String> PIECES = List.of(
            "\n",
            "\r\n",
            " ",
            "(",
            ")",
            "[",
            "]",
            "+0x",
            "[0x",
            "/0x",
            "1f",
            "ffffffffffffffffff",
            "/no/such",
            "#1 ",
            " pc ",
            "C  [",
            "{{{",
            "}}}",
            "bt:1:0x1",
            "mmap:0x1:0xffffffffffffffff:load:0:r:0",
            "module:0:a:elf:00",
            "\0",
            "\u00ff",
            "Dynamic libraries:",
            "(BuildId: 00)",
            "!",
            "{\"",
            "\"",
            "\"}",
            "\\",
            "\\n",
            "\\u001b[",
            "m",
            ": 0x",
            "# 0x",
            " in ",
            "Backtrace: 0x",
            "x");

    /** Gives a few bytes at a time, as a pipe may. */
    private static InputStream trickling(byte[] bytes, Random random) {
        return new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, Math.min(length, 1 + random.nextInt(200)));
            }

            @Override
            public synchronized int available() {
                return 0;
            }
        };
    }

    private static byte[] annotate(InputStream in) throws IOException {
        try (Symbolizer symbolizer = Symbolizer.create()) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            Annotator.create(symbolizer).annotate(in, out);
            return out.toByteArray();
        }
    }

    @Property(tries = 200, seed = "5")
    void whatCannotBeResolvedIsKeptByteForByte(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        byte[] text = random.ints(2000, 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining("", "log: ", ""))
                .getBytes(ISO_8859_1);
        assertThat(annotate(trickling(text, random))).isEqualTo(text);
    }

    @Property(tries = 3, seed = "7")
    void blocksThatAnotherThreadWritesStayInOrder(@ForAll long seed) throws IOException {
        String frame = "#1 0x1 (%s+0x%x)\n"
                .formatted(
                        Fixture.demo().path(), Fixture.demo().symbol("restart").start());
        String annotated = new String(annotate(new ByteArrayInputStream(frame.getBytes(UTF_8))), UTF_8);
        String text = new Random(seed)
                .ints(20_000)
                .mapToObj(number -> number + "\n" + frame)
                .collect(Collectors.joining());
        byte[] expected = text.replace(frame, annotated).getBytes(UTF_8);
        assertThat(annotated).contains(" in store at ");
        assertThat(Arrays.mismatch(annotate(new ByteArrayInputStream(text.getBytes(UTF_8))), expected))
                .isEqualTo(-1);
    }

    @Property(tries = 10, seed = "6")
    void howTheInputIsCutChangesNothing(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        String frame = "%s(+0x%x) [0x1]\n"
                .formatted(
                        Fixture.demo().path(), Fixture.demo().symbol("restart").start() + 1);
        String filler = "\u00ff".repeat(random.nextInt(3 << 20)) + "\n";
        String annotated = new String(annotate(new ByteArrayInputStream(frame.getBytes(UTF_8))), ISO_8859_1);
        byte[] text = (frame + filler + frame + frame).getBytes(ISO_8859_1);
        byte[] expected = (annotated + filler + annotated + annotated).getBytes(ISO_8859_1);
        assertThat(annotated).contains(" in store at /src/demo.c:2");
        assertThat(Arrays.mismatch(annotate(trickling(text, random)), expected)).isEqualTo(-1);
        assertThat(Arrays.mismatch(annotate(new ByteArrayInputStream(text)), expected))
                .isEqualTo(-1);
    }
}
