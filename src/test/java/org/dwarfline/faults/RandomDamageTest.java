package org.dwarfline.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.dwarfline.testing.Fixture;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Flipped bytes and truncation, in each file of each sample. Set dwarfline.damage.rounds, for each sample, for a longer run. */
class RandomDamageTest {
    private static final int ROUNDS = Integer.getInteger("dwarfline.damage.rounds", 60);

    private static final int PADDING = 9 << 20;

    static Stream<String> samples() throws IOException {
        return Samples.build().stream().map(sample -> sample.getFileName().toString());
    }

    @ParameterizedTest
    @MethodSource("samples")
    void givesAnAnswerAMissOrAnIoException(String name) throws IOException {
        Path sample = Samples.FOLDER.resolve(name);
        assertThat(Exercise.run(sample, false)).as("undamaged").isTrue();
        List<Path> files = Samples.filesIn(sample);
        int opened = 0;
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed * 0x9e3779b97f4a7c15L);
            Path file = files.get(random.nextInt(files.size()));
            byte[] sound = Files.readAllBytes(file);
            Files.write(file, damaged(sound, random));
            boolean pureJava = random.nextInt(4) == 0;
            // After a failure or a crash, the damaged file is left where it is.
            opened += Assertions.assertTimeoutPreemptively(
                            Duration.ofSeconds(20), () -> Exercise.run(sample, pureJava), file + ", seed " + seed)
                    ? 1
                    : 0;
            Files.write(file, sound);
        }
        assertThat(opened).isGreaterThan(ROUNDS / 10);
    }

    /** Its padding is left whole, since it would take nearly all of the damage. */
    @Test
    void soDoesAFileWhoseUnitsStayOnDisk(@TempDir Path sample) throws IOException {
        Fixture large = Fixture.mixed("g++ -g -O2 testdata/mixed/padding.S");
        byte[] sound = large.bytes();
        int padding = (int) large.section(".debug_info").offset() + 16;
        byte[] rest = ByteBuffer.allocate(sound.length - PADDING)
                .put(sound, 0, padding)
                .put(sound, padding + PADDING, sound.length - padding - PADDING)
                .array();
        int opened = 0;
        for (int seed = 0; seed < ROUNDS; seed++) {
            byte[] bytes = damaged(rest, new Random(seed * 0x9e3779b97f4a7c15L));
            int before = Math.min(padding, bytes.length);
            Files.write(
                    sample.resolve("binary"),
                    ByteBuffer.allocate(bytes.length + PADDING)
                            .put(bytes, 0, before)
                            .put(before + PADDING, bytes, before, bytes.length - before)
                            .array());
            boolean pureJava = seed % 4 == 0;
            opened += Assertions.assertTimeoutPreemptively(
                            Duration.ofSeconds(20), () -> Exercise.run(sample, pureJava), "seed " + seed)
                    ? 1
                    : 0;
        }
        assertThat(opened).isGreaterThan(ROUNDS / 10);
    }

    static byte[] damaged(byte[] sound, Random random) {
        if (random.nextInt(10) == 0) {
            return Arrays.copyOf(sound, random.nextInt(sound.length));
        }
        byte[] bytes = sound.clone();
        for (int flips = 1 << random.nextInt(5); flips > 0; flips--) {
            int at = random.nextInt(random.nextInt(20) == 0 ? Math.min(256, bytes.length) : bytes.length);
            // Much of a binary is padding.
            for (int tries = 0; tries < 8 && bytes[at] == 0 && bytes[Math.max(0, at - 4)] == 0; tries++) {
                at = random.nextInt(bytes.length);
            }
            switch (random.nextInt(4)) {
                case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                case 1 ->
                    Arrays.fill(
                            bytes, at, Math.min(bytes.length, at + 1 + random.nextInt(8)), (byte) -random.nextInt(2));
                default -> bytes[at] = (byte) random.nextInt();
            }
        }
        return bytes;
    }
}
