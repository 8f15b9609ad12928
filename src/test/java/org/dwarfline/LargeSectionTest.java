package org.dwarfline;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeSectionTest {
    /** So that the real unit lies across the 2 GiB mark. */
    private static final long FILLER = (1L << 31) - 40;

    /** Moves the demo's only unit, in a sparse file, behind a unit that holds nothing. */
    @Test
    void aUnitPastTwoGibibytesIsRead(@TempDir Path folder) throws IOException {
        Fixture demo = Fixture.demo();
        Fixture.Section info = demo.section(".debug_info");
        ByteBuffer image = ByteBuffer.wrap(demo.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        int header = (int) image.getLong(40);
        while (image.getLong(header + 24) != info.offset()) {
            header += 64;
        }
        image.putLong(header + 24, image.capacity())
                .putLong(header + 32, FILLER + info.span().size());
        ByteBuffer filler = ByteBuffer.allocate(11).order(ByteOrder.LITTLE_ENDIAN);
        filler.putInt((int) (FILLER - 4))
                .putShort((short) 4)
                .putInt(0)
                .put((byte) 8)
                .flip();

        Path path = Files.write(folder.resolve("large"), image.array());
        try (FileChannel file = FileChannel.open(path, WRITE)) {
            file.write(filler, image.capacity());
            file.write(image.slice((int) info.offset(), (int) info.span().size()), image.capacity() + FILLER);
        }
        try (Symbolizer symbolizer = Symbolizer.create()) {
            assertThat(Chains.of(
                            symbolizer.open(path).resolve(demo.symbol("restart").start())))
                    .isEqualTo("store demo.c:2 < reset demo.c:6 < restart demo.c:12");
        }
    }
}
