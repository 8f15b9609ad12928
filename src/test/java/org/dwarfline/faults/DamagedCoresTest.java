package org.dwarfline.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.dwarfline.Symbolizer;
import org.dwarfline.cli.Commands;
import org.dwarfline.coredump.CoreDump;
import org.dwarfline.coredump.CoreThread;
import org.dwarfline.testing.Cores;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cores and call-frame information that are cut short or damaged. Set dwarfline.damage.rounds for a longer run. */
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamagedCoresTest {
    private static final int ROUNDS = 5 * Integer.getInteger("dwarfline.damage.rounds", 60);
    private static final String ARM = "aarch64-linux-gnu-gcc";

    @TempDir
    Path folder;

    private static Symbolizer symbolizer() {
        return Symbolizer.builder()
                .environment(Map.of())
                .sysroot(Path.of(Cores.AARCH64_ROOT))
                .build();
    }

    /** Returns how many stacks end early, or -1 if the core is refused. */
    private static long exercise(Symbolizer symbolizer, Path core, Path... given) {
        try (CoreDump dump = CoreDump.open(symbolizer, core, List.of(given))) {
            List<CoreThread> threads = dump.threads();
            assertThat(dump.signal() + " " + dump.warnings() + dump.modules()).isNotEmpty();
            assertThat(threads).allMatch(thread -> !thread.frames().isEmpty() || thread.earlyEnd() != null);
            return threads.stream().filter(thread -> thread.earlyEnd() != null).count();
        } catch (IOException e) {
            assertThat(e.getMessage()).startsWith(core + ": ");
            return -1;
        }
    }

    /** The offsets of the words that are worth damaging: most of a core is zeros, or memory that nothing reads. */
    private static List<Integer> busyWords(Path core, byte[] bytes) {
        List<Integer> offsets = new ArrayList<>();
        for (int at = 0; at < 2048; at += 8) {
            offsets.add(at);
        }
        Pattern.compile("(NOTE|LOAD) +0x(\\w+) \\w+ \\w+ 0x(\\w+)")
                .matcher(Tools.run("readelf -lW", core))
                .results()
                .forEach(segment -> {
                    int start = Integer.parseInt(segment.group(2), 16);
                    int size = Integer.parseInt(segment.group(3), 16);
                    for (int at = 0; at + 8 <= size; at += 8) {
                        boolean isNearAnEnd = at < 1024 || at > size - 16384;
                        if (isNearAnEnd && bytes[start + at] != 0) {
                            offsets.add(start + at);
                        }
                    }
                });
        return offsets;
    }

    @ParameterizedTest
    @ValueSource(strings = {"gcc -fomit-frame-pointer", ARM})
    void aDamagedCoreGivesStacksOrAnIoException(String compiler) throws IOException {
        Path core = Files.copy(Cores.of(Cores.dies(compiler), "handler"), folder.resolve("core"));
        byte[] sound = Files.readAllBytes(core);
        List<Integer> targets = busyWords(core, sound);
        List<Long> outcomes = new ArrayList<>();
        try (Symbolizer symbolizer = symbolizer();
                RandomAccessFile file = new RandomAccessFile(core.toFile(), "rw")) {
            for (int seed = 0; seed < ROUNDS; seed++) {
                Random random = new Random(seed * 0x9e3779b97f4a7c15L);
                int[] places = random.ints(1 << random.nextInt(10), 0, targets.size())
                        .map(targets::get)
                        .toArray();
                for (int at : places) {
                    file.seek(at);
                    switch (random.nextInt(3)) {
                        case 0 -> file.write(sound, targets.get(random.nextInt(targets.size())), 8);
                        case 1 -> file.writeLong(-random.nextInt(2));
                        default -> {
                            file.seek(at + random.nextInt(8));
                            file.write(random.nextInt());
                        }
                    }
                }
                outcomes.add(exercise(symbolizer, core));
                for (int at : places) {
                    file.seek(at);
                    file.write(sound, at, 8);
                }
            }
        }
        assertThat(outcomes).contains(-1L, 0L, 1L);
    }

    @ParameterizedTest
    @ValueSource(strings = {".eh_frame", ".eh_frame_hdr", ".debug_frame"})
    void damagedCallFrameInformationOnlyEndsStacks(String name) throws IOException {
        String flags = name.equals(".debug_frame") ? " -fno-asynchronous-unwind-tables" : "";
        Fixture program = new Fixture(Cores.dies("gcc -fomit-frame-pointer" + flags));
        Path core = Cores.of(program.path(), "plain");
        Fixture.Section section = program.section(name);
        byte[] sound = program.bytes();
        List<Long> outcomes = new ArrayList<>();
        try (Symbolizer symbolizer = symbolizer()) {
            for (int seed = 0; seed < ROUNDS; seed++) {
                Random random = new Random(seed * 0x9e3779b97f4a7c15L);
                byte[] bytes = sound.clone();
                for (int flips = 1 << random.nextInt(5); flips > 0; flips--) {
                    bytes[
                            (int) (section.offset()
                                    + random.nextLong(section.span().size()))] = (byte) random.nextInt();
                }
                Path damaged = Files.write(folder.resolve("app" + seed), bytes);
                outcomes.add(exercise(symbolizer, core, damaged));
                Files.delete(damaged);
            }
        }
        assertThat(outcomes).contains(0L, 1L).doesNotContain(-1L);
    }

    /** qemu, like the kernel, writes the notes first, then memory by address. gdb writes the notes last. */
    @Test
    void aCutCoreGivesTheThreadsThatItStillHas() throws IOException {
        byte[] sound = Files.readAllBytes(Cores.of(Cores.dies(ARM), "plain"));
        Path core = Files.write(folder.resolve("core"), Arrays.copyOf(sound, sound.length - 8192));
        Tools.Result result = Commands.run("", "core --sysroot", Cores.AARCH64_ROOT, core);
        assertThat(result.status()).isZero();
        assertThat(result.err()).contains("cut short, at " + Files.size(core) + " of " + sound.length);
        assertThat(result.out()).contains("in main at", "in sleeper at").containsOnlyOnce("was not saved");

        sound = Files.readAllBytes(Cores.of(Cores.dies("gcc -fomit-frame-pointer"), "plain"));
        Files.write(core, Arrays.copyOf(sound, sound.length / 2));
        assertThat(Commands.run("", "core", core).err()).contains("no thread's registers", "cut short");
    }
}
