package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dwarfline.testing.TwinBuilds.nameIn;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dwarfline.internal.concurrent.Retry;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Resolution;
import org.dwarfline.process.NativeModule;
import org.dwarfline.testing.Eventually;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.FlakyServer;
import org.dwarfline.testing.Tools;
import org.dwarfline.testing.TwinBuilds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What failed once is tried again, at a pace, and blocks nobody else. */
@Timeout(120)
class RecoveryTest {
    private final Fixture a = TwinBuilds.of('a');
    private final long address = TwinBuilds.address();

    @TempDir
    Path folder;

    private Path stripped() {
        Tools.run("strip -o", folder.resolve("app"), a.path());
        return folder.resolve("app");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UNAVAILABLE", "CUTTING_SHORT"})
    void aServersHiccupIsNotRememberedNorRepeatedForEachRecord(FlakyServer.Mood mood) throws IOException {
        try (FlakyServer server = new FlakyServer(a);
                Symbolizer symbolizer = Symbolizer.builder()
                        .environment(server.environment(folder.resolve("cache")))
                        .build()) {
            server.mood = mood;
            Path app = stripped();
            long start = System.nanoTime();
            Binary held = symbolizer.open(app);
            NativeModule byId = NativeModule.of(symbolizer, BinaryId.of(null, a.buildId()));
            for (int record = 0; record < 300; record++) {
                assertThat(nameIn(symbolizer.open(app).resolve(address))).isEqualTo("no_debug_file");
                assertThatThrownBy(() -> symbolizer.openBuildId(a.buildId())).hasMessageContaining("no debug file");
                assertThat(byId.binary()).isEmpty();
            }
            assertThat(server.requests.get())
                    .isBetween(1, 1 + (int) ((System.nanoTime() - start) / Retry.INTERVAL_NANOS));
            server.mood = FlakyServer.Mood.SERVING;
            Eventually.holds(() -> assertThat(nameIn(held.resolve(address))).isEqualTo("build_a"));
            Eventually.holds(() -> assertThat(byId.binary()).isPresent());
        }
    }

    @Test
    void anInterruptedDownloadIsMadeAgain() throws IOException {
        try (FlakyServer server = new FlakyServer(a);
                Symbolizer symbolizer = Symbolizer.builder()
                        .environment(server.environment(folder.resolve("cache")))
                        .build()) {
            server.mood = FlakyServer.Mood.STALLING;
            Path app = stripped();
            Thread.currentThread().interrupt();
            Binary held = symbolizer.open(app);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(held.resolve(address).miss().detail()).contains("interrupted");
            server.mood = FlakyServer.Mood.SERVING;
            Eventually.holds(() -> assertThat(held.hasDebugInformation()).isTrue());
        }
    }

    /** All are opened first, so that they wait out one interval together. */
    @Test
    void debugInformationThatIsInstalledLaterIsFound() throws IOException {
        Path late = Files.createDirectories(folder.resolve("late"));
        Path directory = Files.createDirectories(folder.resolve("debug"));
        Tools.run("env -C", folder, "sh", "-ec", """
                twin=%s
                cp %s a; objcopy --only-keep-debug a late/a.debug; strip a
                cp %s b; strip b
                gcc -g -O1 -DNAME=build_c -gsplit-dwarf -c $twin -o c.o; gcc c.o -o c; mv c.dwo late
                gcc -g -O1 -DNAME=build_d $twin -o d; cp d d2; dwz -m late/shared -M shared d d2
                gcc -g -O1 -DNAME=build_e -c $twin -o e.o; objcopy --only-keep-debug e.o late/e.debug
                objcopy -g --add-gnu-debuglink late/e.debug e.o e
                gcc -g -O1 -DNAME=build_f $twin -o f; id=$(readelf -n f | sed -n 's|.*Build ID: \\(..\\)|\\1/|p')
                mkdir -p late/.build-id/${id%%/*}; cp f late/.build-id/$id.debug; strip f
                """.formatted(
                        Path.of("testdata/twins/twin.c").toAbsolutePath(),
                        a.path(),
                        TwinBuilds.of('b').path()));
        try (Symbolizer indexer = Symbolizer.create();
                Symbolizer symbolizer =
                        Symbolizer.builder().debugDirectory(directory).build()) {
            indexer.open(TwinBuilds.of('b').path()).storeIndex(late);
            Map<String, Supplier<Resolution>> lookUps = new TreeMap<>();
            for (String name : List.of("a", "b", "c", "d", "e", "f")) {
                Path file = folder.resolve(name);
                Binary held = name.equals("f")
                        ? symbolizer.open(name, ByteBuffer.wrap(Files.readAllBytes(file)))
                        : symbolizer.open(file);
                lookUps.put(name, () -> held.resolve(name.equals("e") ? 0 : address));
                assertThat(nameIn(lookUps.get(name).get())).as(name).isEqualTo("no_debug_file");
            }
            Tools.run("cp -r", late + "/.", directory);
            lookUps.forEach((name, lookUp) ->
                    Eventually.holds(() -> assertThat(nameIn(lookUp.get())).isEqualTo("build_" + name)));
        }
    }

    @Test
    void aQueryThatLacksAUnitSaysSo() throws IOException {
        Tools.run(
                "env -C",
                folder,
                "sh",
                "-ec",
                "gcc -g -DNAME=f -gsplit-dwarf -c $0 -o split.o; gcc split.o -o split; rm split.dwo",
                Path.of("testdata/twins/twin.c").toAbsolutePath());
        List<String> warnings = new ArrayList<>();
        try (Symbolizer symbolizer =
                Symbolizer.builder().warnings(warnings::add).build()) {
            Binary whole = symbolizer.open(a.path());
            assertThat(whole.functionsNamed("main")).hasSize(1);
            assertThat(whole.queryGap()).isEmpty();
            Binary split = symbolizer.open(folder.resolve("split"));
            split.variableAt(0);
            split.functionsNamed("main");
            assertThat(split.queryGap().orElseThrow().detail()).contains("split.dwo");
            assertThat(warnings).singleElement().asString().contains("incomplete", "split.dwo");
        }
    }

    @Test
    void aSlowDownloadBlocksNeitherOtherFilesNorClosing() throws Exception {
        try (FlakyServer server = new FlakyServer(a);
                ExecutorService threads = Executors.newCachedThreadPool()) {
            Path partial = folder.resolve("partial");
            try (Symbolizer indexer = Symbolizer.create()) {
                assertThat(indexer.open(stripped()).saveIndex(partial).lack()).isNotNull();
            }
            server.mood = FlakyServer.Mood.STALLING;
            Symbolizer symbolizer = Symbolizer.builder()
                    .environment(server.environment(folder.resolve("cache")))
                    .memoryBudget(0)
                    .build();
            try {
                Binary index = symbolizer.open(partial);
                var _ = threads.submit(() -> index.resolve(address));
                List<Future<Binary>> opens = Stream.generate(
                                () -> threads.submit(() -> symbolizer.open(folder.resolve("app"))))
                        .limit(4)
                        .toList();
                Eventually.holds(() -> assertThat(server.requests).hasValue(1));
                for (char letter : "bcbc".toCharArray()) {
                    assertThat(nameIn(symbolizer
                                    .open(TwinBuilds.of(letter).path())
                                    .resolve(address)))
                            .isEqualTo("build_" + letter);
                }
                symbolizer.close();
                Eventually.holds(
                        () -> assertThat(opens).filteredOn(Future::isDone).hasSizeGreaterThanOrEqualTo(3));
                server.mood = FlakyServer.Mood.SERVING;
                for (Future<Binary> open : opens) {
                    assertThatThrownBy(open::get).hasRootCauseMessage("the symbolizer is closed");
                }
                assertThat(server.requests).hasValue(1);
            } finally {
                server.mood = FlakyServer.Mood.SERVING;
            }
        }
    }
}
