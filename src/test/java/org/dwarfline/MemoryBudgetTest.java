package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryBudgetTest {
    private final List<Fixture> fixtures = Stream.of("-O0", "-O1", "-O2", "-O2 -gsplit-dwarf")
            .map(flags -> Fixture.mixed("clang++ -g " + flags))
            .toList();

    @Test
    void staysWithinTheBudgetAndKeepsWhatIsUsedMost(@TempDir Path folder) throws IOException {
        long budget = 4 << 20;
        try (Symbolizer symbolizer = Symbolizer.builder().memoryBudget(budget).build()) {
            long[] addresses = fixtures.get(0).functionAddresses();
            Binary favourite = symbolizer.open(fixtures.get(0).path());
            for (int copy = 0; copy < 100; copy++) {
                symbolizer
                        .open(Files.copy(fixtures.get(0).path(), folder.resolve("copy" + copy)))
                        .resolve(addresses);
                favourite.resolve(addresses);
                assertThat(symbolizer.memoryUse().current()).isBetween(1L, budget);
            }
            assertThat(symbolizer.memoryUse().evictions()).isPositive();
            assertThat(symbolizer.memoryUse().loads()).isEqualTo(101);
        }
    }

    /** The demo, with so many MiB of strings that nothing refers to. */
    private static Path withStrings(Path file, int mebibytes) throws IOException {
        Path strings = Path.of(file + ".strings");
        Tools.run(
                "objcopy --dump-section",
                ".debug_str=" + strings,
                Fixture.demo().path(),
                file);
        Files.write(strings, new byte[mebibytes << 20], StandardOpenOption.APPEND);
        Tools.run("objcopy --update-section", ".debug_str=" + strings, file);
        return file;
    }

    @Test
    void roomIsMadeBeforeAFileIsRead(@TempDir Path folder) throws IOException {
        long budget = 12 << 20;
        try (Symbolizer symbolizer = Symbolizer.builder().memoryBudget(budget).build()) {
            for (String name : List.of("one", "two", "three")) {
                assertThat(symbolizer
                                .open(withStrings(folder.resolve(name), 8))
                                .resolve(0x1140)
                                .frames())
                        .hasSize(3);
            }
            assertThat(symbolizer.memoryUse().peak()).isBetween(8L << 20, budget);
        }
    }

    @Test
    void whatCannotFitInTheProcessIsRefused(@TempDir Path folder) throws IOException {
        Tools.Result result = Tools.attempt(
                Map.of(),
                "",
                Tools.words(
                        "java -XX:MaxRAM=128m -XX:MaxRAMPercentage=50 -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED -cp",
                        System.getProperty("java.class.path"),
                        "org.dwarfline.cli.Main",
                        "addr2line",
                        "-e",
                        withStrings(folder.resolve("large"), 80),
                        "1140"));
        assertThat(result.err()).contains("needs 80 MiB", "give it more memory");
        assertThat(result.status()).isOne();
    }

    @Test
    void anEvictedFileThatIsAnotherBuildNowGivesAMiss(@TempDir Path folder) throws IOException {
        try (Symbolizer symbolizer = Symbolizer.builder().memoryBudget(0).build()) {
            long address = Fixture.demo().symbol("restart").start();
            Binary evicted = symbolizer.open(Files.copy(Fixture.demo().path(), folder.resolve("early")));
            Binary kept = symbolizer.open(Files.copy(Fixture.demo().path(), folder.resolve("late")));
            for (String name : List.of("early", "late")) {
                Files.copy(fixtures.get(0).path(), folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
            }
            assertThat(evicted.resolve(address).miss().detail()).contains("evicted", "another build");
            assertThat(kept.resolve(address).frames()).hasSize(3);
        }
    }

    @Test
    void aBinaryOutlastsItsDebugFileAndABriefLossOfItsOwn(@TempDir Path folder) throws IOException {
        Path stripped = folder.resolve("stripped");
        Path debug = Files.copy(Fixture.demo().path(), folder.resolve("debug"));
        Tools.run("objcopy -g --add-gnu-debuglink", debug, debug, stripped);
        long address = Fixture.demo().symbol("restart").start();
        try (Symbolizer symbolizer = Symbolizer.builder().memoryBudget(0).build()) {
            Binary binary = symbolizer.open(stripped);
            symbolizer.open(fixtures.get(0).path());
            Files.move(stripped, folder.resolve("away"));
            assertThat(binary.resolve(address).miss().detail()).contains("No such file");
            Files.move(folder.resolve("away"), stripped);
            assertThat(binary.resolve(address).frames()).hasSize(3);
            Files.delete(debug);
            symbolizer.open(fixtures.get(1).path());
            assertThat(binary.resolve(address).frames()).hasSize(3);
        }
    }

    @Test
    void eightThreadsAgreeWithOneWhileOthersEvictCloseAndInterrupt(@TempDir Path folder) throws Exception {
        Map<Path, long[]> addresses = new HashMap<>();
        Map<Path, List<Resolution>> expected = new HashMap<>();
        try (Symbolizer alone = Symbolizer.create()) {
            for (Fixture fixture : fixtures) {
                Binary binary = alone.open(fixture.path());
                for (Path path : List.of(
                        fixture.path(),
                        binary.saveIndex(folder.resolve("index" + addresses.size()))
                                .path())) {
                    addresses.put(path, fixture.functionAddresses());
                    expected.put(path, binary.resolve(addresses.get(path)));
                }
            }
        }
        List<Path> paths = addresses.keySet().stream().sorted().toList();
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try (Symbolizer shared = Symbolizer.builder().memoryBudget(0).build()) {
            List<Future<Integer>> answered = new ArrayList<>();
            for (int seed = 0; seed < 8; seed++) {
                Random random = new Random(seed);
                answered.add(threads.submit(() -> {
                    int count = 0;
                    for (int round = 0; round < 300; round++) {
                        Path path = paths.get(random.nextInt(paths.size()));
                        count += query(shared.open(path), addresses.get(path), expected.get(path), random);
                    }
                    return count;
                }));
            }
            for (Future<Integer> count : answered) {
                assertThat(count.get(2, TimeUnit.MINUTES)).isGreaterThan(200);
            }
            assertThat(shared.memoryUse().evictions()).isGreaterThan(100);
        } finally {
            threads.shutdownNow();
        }
    }

    /** Returns 0 if another thread has closed the binary. */
    private static int query(Binary binary, long[] addresses, List<Resolution> expected, Random random) {
        boolean interrupts = random.nextInt(4) == 0;
        try {
            if (interrupts) {
                Thread.currentThread().interrupt();
            }
            int index = random.nextInt(addresses.length);
            assertThat(binary.resolve(addresses[index])).isEqualTo(expected.get(index));
            assertThat(binary.resolve(addresses)).isEqualTo(expected);
            if (random.nextInt(30) == 0) {
                binary.close();
            }
            return 1;
        } catch (IllegalStateException e) {
            assertThat(binary.isClosed()).as(e.toString()).isTrue();
            return 0;
        } finally {
            assertThat(Thread.interrupted()).isEqualTo(interrupts);
        }
    }
}
