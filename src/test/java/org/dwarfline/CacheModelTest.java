package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.testing.TwinBuilds.nameIn;
import static org.dwarfline.testing.TwinBuilds.unpack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.function.Failable;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Eventually;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.FlakyServer;
import org.dwarfline.testing.Tools;
import org.dwarfline.testing.TwinBuilds;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Threads open, close, evict, redeploy and upset a server at random. The model is only each path's history of builds: an
 * open must give one that was there while it ran, and a binary must give its own build's name, or a miss.
 */
class CacheModelTest {
    private static final String LETTERS = "abcd";
    private static final List<FlakyServer.Mood> MOODS =
            List.of(FlakyServer.Mood.SERVING, FlakyServer.Mood.UNAVAILABLE, FlakyServer.Mood.CUTTING_SHORT);
    private static final int THREADS = 4;
    private static final int STEPS = 400;

    private static final class Deployment {
        final Path path;
        final List<Character> history = new CopyOnWriteArrayList<>();

        /** How much of the history is completely written. */
        volatile int finished;

        Deployment(Path path) {
            this.path = path;
        }
    }

    private final long address = TwinBuilds.address();
    private final List<Deployment> deployments = new ArrayList<>();
    private final Map<String, Fixture> files = new HashMap<>();
    private final AtomicInteger resolved = new AtomicInteger();

    @ParameterizedTest
    @CsvSource({"1, 0", "2, 400000", "3, 100000000"})
    void everyResultIsTheRightBuildsOrAMiss(long seed, long budget, @TempDir Path folder) throws Exception {
        try (Symbolizer indexer = Symbolizer.create()) {
            for (int i = 0; i < LETTERS.length(); i++) {
                char letter = LETTERS.charAt(i);
                Fixture build = TwinBuilds.of(letter);
                Tools.run("strip -o", folder.resolve("stripped" + letter), build.path());
                files.put("0" + letter, build);
                files.put("1" + letter, new Fixture(folder.resolve("stripped" + letter)));
                files.put(
                        "2" + letter,
                        new Fixture(indexer.open(build.path())
                                .saveIndex(folder.resolve("index" + letter))
                                .path()));
            }
        }
        for (int i = 0; i < 3; i++) {
            deployments.add(new Deployment(folder.resolve("app" + i)));
            deploy(deployments.get(i), new Random(seed + i));
        }
        Path cache = folder.resolve("cache");
        try (FlakyServer server = new FlakyServer(LETTERS.chars()
                        .mapToObj(letter -> TwinBuilds.of((char) letter))
                        .toArray(Fixture[]::new));
                Symbolizer symbolizer = Symbolizer.builder()
                        .environment(server.environment(cache))
                        .memoryBudget(budget)
                        .warnings(_ -> {})
                        .build();
                ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
            List<Future<?>> runs = new ArrayList<>();
            for (int thread = 0; thread < THREADS; thread++) {
                Random random = new Random(seed * THREADS + thread);
                runs.add(threads.submit(Failable.asRunnable(() -> run(symbolizer, server, cache, random))));
            }
            for (Future<?> run : runs) {
                run.get(5, TimeUnit.MINUTES);
            }
            assertThat(resolved).hasValueGreaterThan(STEPS / 4);
            server.mood = FlakyServer.Mood.SERVING;
            for (Deployment deployment : deployments) {
                Eventually.holds(
                        () -> assertThat(nameIn(symbolizer.open(deployment.path).resolve(address)))
                                .isEqualTo("build_" + deployment.history.getLast()));
            }
        }
    }

    private void deploy(Deployment deployment, Random random) throws IOException {
        synchronized (deployment) {
            char letter = LETTERS.charAt(random.nextInt(LETTERS.length()));
            Fixture file = files.get(random.nextInt(3) + "" + letter);
            deployment.history.add(letter);
            if (random.nextBoolean()) {
                unpack(file, deployment.path);
            } else {
                Files.move(
                        unpack(file, Path.of(deployment.path + ".new")),
                        deployment.path,
                        StandardCopyOption.ATOMIC_MOVE);
            }
            deployment.finished = deployment.history.size();
        }
    }

    private void run(Symbolizer symbolizer, FlakyServer server, Path cache, Random random) throws IOException {
        List<Binary> held = new ArrayList<>();
        for (int step = 0; step < STEPS; step++) {
            Deployment deployment = deployments.get(random.nextInt(deployments.size()));
            int choice = random.nextInt(20);
            if (choice < 2) {
                deploy(deployment, random);
            } else if (choice < 3) {
                server.mood = MOODS.get(random.nextInt(MOODS.size()));
                Files.deleteIfExists(cache.resolve(
                        TwinBuilds.buildId(LETTERS.charAt(random.nextInt(LETTERS.length()))) + "/debuginfo"));
            } else if (choice < 9 || held.isEmpty()) {
                open(symbolizer, deployment, random).ifPresent(held::add);
            } else if (choice < 13) {
                held.remove(random.nextInt(held.size())).close();
            } else {
                query(held.get(random.nextInt(held.size())));
            }
        }
    }

    private static char letterOf(Binary binary) {
        return binary.buildId().orElseThrow().charAt(1);
    }

    private Optional<Binary> open(Symbolizer symbolizer, Deployment deployment, Random random) {
        int before = deployment.finished;
        char expected = deployment.history.get(before - 1);
        boolean isById = random.nextBoolean();
        try {
            Binary binary = isById
                    ? symbolizer.find(BinaryId.of(deployment.path.toString(), TwinBuilds.buildId(expected)))
                    : symbolizer.open(deployment.path);
            assertThat(letterOf(binary))
                    .isIn(
                            isById
                                    ? List.of(expected)
                                    : deployment.history.stream()
                                            .skip(before - 1)
                                            .toList());
            return Optional.of(binary);
        } catch (IOException e) {
            assertThat(deployment.history)
                    .as("only a file that is being replaced may fail: %s", e)
                    .hasSizeGreaterThan(before);
            return Optional.empty();
        }
    }

    private void query(Binary binary) {
        Resolution result = binary.resolve(address);
        if (result.miss() == null) {
            resolved.incrementAndGet();
            assertThat(result.frames()).hasSize(1);
        }
        assertThat(result.frames()).allMatch(frame -> frame.function().equals("build_" + letterOf(binary)));
    }
}
