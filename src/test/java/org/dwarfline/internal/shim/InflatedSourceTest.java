package org.dwarfline.internal.shim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.zip.DeflaterOutputStream;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.HeapMemory;
import org.dwarfline.internal.io.InflatedSource;
import org.dwarfline.internal.io.Inflation.RestartPoint;
import org.dwarfline.internal.io.ZstdInflation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every inflater gives, at any position, the bytes that went into the JDK's deflater or zstd's compressor. */
class InflatedSourceTest {
    private static final int SIZE = 3_500_000;
    private static final int FRAME_SIZE = 300_000;
    private static final byte[] PLAIN = plain();
    private static final byte[] ZLIB = zlib();

    enum Kind {
        FASTEST,
        ZLIB,
        JDK,
        ZSTD
    }

    /** Noise, which is stored as it is; near and far repeats; and long runs. */
    private static byte[] plain() {
        SplittableRandom random = new SplittableRandom(1);
        byte[] bytes = new byte[SIZE];
        for (int at = 0; at < SIZE; ) {
            int part = at / 200_000 % 4;
            int end = Math.min(SIZE, at + 1 + random.nextInt(part == 3 ? 5000 : 12));
            int distance = part == 0 || random.nextBoolean() ? 0 : 1 + random.nextInt(part == 3 ? 3 : 32_000);
            for (; at < end; at++) {
                bytes[at] = distance == 0 ? (byte) random.nextInt(part == 0 ? 256 : 20) : bytes[at - distance];
            }
        }
        return bytes;
    }

    private static byte[] zlib() {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(packed)) {
            out.write(PLAIN);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    private static byte[] packed(Kind kind) {
        if (kind != Kind.ZSTD) {
            return ZLIB.clone();
        }
        ByteArrayOutputStream frames = new ByteArrayOutputStream();
        for (int at = 0; at < SIZE; at += FRAME_SIZE) {
            frames.writeBytes(Zstd.compress(Arrays.copyOfRange(PLAIN, at, Math.min(SIZE, at + FRAME_SIZE)), 1));
        }
        return frames.toByteArray();
    }

    private static InflatedSource open(Kind kind, byte[] packed, long size) {
        assertThat(Shim.problem()).isNull();
        ByteSource source = ByteSource.of(ByteBuffer.wrap(packed));
        RestartPoint start = switch (kind) {
            case FASTEST, ZLIB -> NativeInflation.startOf(source, kind == Kind.ZLIB);
            case JDK -> new HeapMemory().zlib(source);
            case ZSTD -> ZstdInflation.startOf(source);
        };
        return new InflatedSource("the section", start, size);
    }

    private static byte[] read(ByteSource source, int position, int length) throws IOException {
        byte[] bytes = new byte[length];
        source.read(position, ByteBuffer.wrap(bytes));
        return bytes;
    }

    @ParameterizedTest
    @EnumSource
    void anyPartCanBeReadOnAnyThread(Kind kind) throws IOException {
        try (InflatedSource source = open(kind, packed(kind), SIZE)) {
            Parallel.forEach(40, seed -> {
                SplittableRandom random = new SplittableRandom(seed);
                int start = random.nextInt(SIZE);
                int end = Math.min(SIZE, start + random.nextInt(1 << random.nextInt(20)));
                assertThat(Arrays.mismatch(read(source, start, end - start), Arrays.copyOfRange(PLAIN, start, end)))
                        .isEqualTo(-1);
            });
            assertThat(Arrays.mismatch(read(source, 0, SIZE), PLAIN)).isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @EnumSource(names = "JDK", mode = EnumSource.Mode.EXCLUDE)
    void readingAgainStartsNearby(Kind kind) throws IOException {
        byte[] packed = packed(kind);
        try (InflatedSource source = open(kind, packed, SIZE)) {
            read(source, SIZE - 1, 1);
            Arrays.fill(packed, 0, packed.length / 2, (byte) -1);
            assertThat(read(source, SIZE - 100_000, 9))
                    .isEqualTo(Arrays.copyOfRange(PLAIN, SIZE - 100_000, SIZE - 99_991));
            assertThatThrownBy(() -> read(source, 0, 1))
                    .isNotInstanceOf(FormatException.class)
                    .hasMessageContaining("the file changed");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWrongSizeOrAnEarlyEndIsDamage(Kind kind) {
        byte[] packed = packed(kind);
        assertDamaged(kind, packed, SIZE - 1);
        assertDamaged(kind, packed, SIZE + 1);
        assertDamaged(kind, Arrays.copyOf(packed, packed.length - 1), SIZE);
        assertDamaged(kind, Arrays.copyOf(packed, packed.length / 2), SIZE);
        assertDamaged(kind, new byte[0], SIZE);
    }

    @ParameterizedTest
    @EnumSource(names = "ZSTD", mode = EnumSource.Mode.EXCLUDE)
    void aChangedByteIsDamage(Kind kind) {
        SplittableRandom random = new SplittableRandom(2);
        for (int i = 0; i < 12; i++) {
            byte[] packed = packed(kind);
            packed[i == 0 ? packed.length - 1 : random.nextInt(packed.length)] ^= (byte) 0x55;
            assertDamaged(kind, packed, SIZE);
        }
    }

    private static void assertDamaged(Kind kind, byte[] packed, int size) {
        try (InflatedSource source = open(kind, packed, size)) {
            assertThatThrownBy(() -> read(source, size - 1, 1))
                    .isInstanceOf(FormatException.class)
                    .hasMessageStartingWith("cannot inflate the section");
        }
    }
}
