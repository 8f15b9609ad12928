package org.dwarfline.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.dwarfline.Symbolizer;
import org.dwarfline.cli.Commands;
import org.dwarfline.profile.Profile;
import org.dwarfline.profile.Recordings;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Flipped bytes and truncation, in each kind of profile. Set dwarfline.damage.rounds for a longer run. */
class ProfileDamageTest {
    private static final int ROUNDS = Integer.getInteger("dwarfline.damage.rounds", 60);

    @TempDir
    Path folder;

    private Path sound(String kind) throws IOException {
        Path file = folder.resolve("sound");
        Path work = Recordings.work().path();
        switch (kind) {
            case "chains" -> Recordings.record(file, "-e cpu-clock:u -e page-faults:u -g", work, 100);
            case "compressed" -> Recordings.record(file, "-e {cpu-clock,task-clock}:Su -g -z", work, 100);
            case "stack copies" -> Recordings.record(file, "-e cpu-clock:u --call-graph dwarf,512", work, 100);
            case "pipe" ->
                Tools.run("bash testdata/demo/profile.sh", Fixture.demo().path(), file);
            case "heap" -> {
                Tools.run("env LD_PRELOAD=libtcmalloc.so.4", "HEAPPROFILE=" + file, work, 10, "heap");
                return folder.resolve("sound.0001.heap");
            }
            case "pprof" -> {
                Commands.run("", "profile --format pprof -o", file + ".gz", sound("heap"));
                Tools.run("gunzip", file + ".gz");
            }
            default -> {
                return Recordings.jfr(
                        folder,
                        Fixture.compile("gcc -g -O2 -shared -fPIC testdata/profile/spin.c")
                                .path());
            }
        }
        return file;
    }

    @ParameterizedTest
    @ValueSource(strings = {"chains", "compressed", "stack copies", "pipe", "heap", "pprof", "jfr"})
    void givesSamplesOrAnIoException(String kind) throws IOException {
        byte[] sound = Files.readAllBytes(sound(kind));
        int read = 0;
        try (Symbolizer symbolizer = Symbolizer.builder().debuginfod(List.of()).build()) {
            for (int seed = 0; seed < ROUNDS; seed++) {
                Path file = Files.write(
                        folder.resolve("damaged"),
                        RandomDamageTest.damaged(sound, new Random(seed * 0x9e3779b97f4a7c15L)));
                read += Assertions.assertTimeoutPreemptively(
                                Duration.ofSeconds(60), () -> convert(symbolizer, file), "seed " + seed)
                        ? 1
                        : 0;
            }
        }
        assertThat(read).isPositive();
    }

    private static boolean convert(Symbolizer symbolizer, Path file) {
        try {
            Profile profile = Profile.reader(symbolizer).add(file).resolve();
            ByteArrayOutputStream folded = new ByteArrayOutputStream();
            profile.writeFolded(folded, true);
            assertThat(folded.toString(StandardCharsets.UTF_8).lines())
                    .allMatch(line -> line.matches("\\P{Cc}+ -?\\d+"));
            assertThat(profile.notes().toString()).doesNotContainPattern("\\p{Cc}");
            profile.coverage();
            profile.writePprof(OutputStream.nullOutputStream());
            profile.writeHtml(OutputStream.nullOutputStream(), "", false);
            return true;
        } catch (IOException e) {
            assertThat(e.getMessage()).isNotBlank();
            return false;
        }
    }
}
