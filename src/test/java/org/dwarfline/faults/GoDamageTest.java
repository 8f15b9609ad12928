package org.dwarfline.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.CondaTools;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Go program is too large for damage anywhere to reach its tables, so this aims at them. */
@Tag("conda")
class GoDamageTest {
    private static final int ROUNDS = Integer.getInteger("dwarfline.damage.rounds", 40);

    @Test
    void givesAnAnswerOrAMiss(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("binary");
        Tools.run(
                "env -u GOROOT CGO_ENABLED=0",
                CondaTools.go("1.26"),
                "build",
                "-ldflags=-s -w",
                "-o",
                file,
                "testdata/go/main.go");
        Fixture program = new Fixture(file);
        byte[] sound = program.bytes();
        Fixture.Section table = program.section(".gopclntab");
        Fixture.Section module = program.section(".go.module");
        long[] addresses = program.section(".text")
                .span()
                .addresses()
                .filter(address -> address % 199 == 0)
                .toArray();
        Set<Miss.Reason> reasons = new HashSet<>();
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed * 0x9e3779b97f4a7c15L);
            byte[] bytes = sound.clone();
            // In turn: the module data, the table's header, and a little or much of the table.
            long start = seed % 4 == 0 ? module.offset() : table.offset();
            long size = seed % 4 == 0 ? 360 : seed % 4 == 1 ? 72 : table.span().size();
            for (int flips = seed % 4 < 2 ? 2 : seed % 4 == 2 ? 30 : 300; flips > 0; flips--) {
                bytes[(int) (start + random.nextLong(size))] = (byte) random.nextInt();
            }
            Files.write(file, bytes);
            try (Symbolizer symbolizer =
                    Symbolizer.builder().debuginfod(List.of()).build()) {
                Binary binary = symbolizer.open(file);
                for (Resolution answer : binary.resolve(addresses)) {
                    assertThat(answer.frames().isEmpty() && answer.miss() == null)
                            .as("seed %d", seed)
                            .isFalse();
                    reasons.add(answer.miss() == null ? null : answer.miss().reason());
                }
                if (seed % 5 == 0) {
                    binary.functionsNamed("main.work");
                    binary.addressesOf("main.go", 7);
                    binary.saveIndex(folder.resolve("index"));
                }
            }
        }
        assertThat(reasons).contains(Miss.Reason.DAMAGED_UNIT).containsNull();
    }
}
