package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.locate.DebugFiles;
import org.dwarfline.internal.locate.SearchPaths;
import org.dwarfline.internal.object.Formats;
import org.dwarfline.internal.resolve.DwarfResolver;
import org.dwarfline.internal.resolve.Resolver;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.SameAnswers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A large .debug_info gives the results of a small one, however it is stored and in whatever order it is asked. */
class StreamedUnitsTest {
    private static final long HALF_OF_SECTION = 9 << 20;
    private static final String PADDING_SOURCE = " testdata/mixed/many-units.S";
    private static final String SOURCES = " -fno-exceptions testdata/mixed/shapes.cc testdata/mixed/other.cc";
    private static final String ZLIB = " -Xlinker --compress-debug-sections=zlib";

    @ParameterizedTest
    @CsvSource({
        "g++ -g -O2, zlib, true",
        "g++ -g -O2, zlib-gnu, true",
        "g++ -gdwarf-4 -gdwarf64 -O2, zlib, true",
        "g++ -g -O2 -Xlinker --build-id=none, zlib, true",
        "g++ -g -O2 -flto, zlib, true",
        "g++ -g -O2 -flto, none, true",
        "clang++ -g -O2 -flto -fuse-ld=lld, zlib, true",
        "clang++ -g -O2 -fuse-ld=lld, zstd, true",
        "g++ -g -O2 -gsplit-dwarf, zlib, true",
        "g++ -g -O2 -DNAME_LENGTH=2000 testdata/mixed/padding.S, zlib, false",
        "g++ -g -O2, zstd, false",
    })
    void everyWayOfAskingGivesTheSmallFilesResults(String compiler, String method, boolean staysOnDisk)
            throws IOException {
        Fixture small = Fixture.mixed(compiler);
        String linking = " -Xlinker --compress-debug-sections=" + method + PADDING_SOURCE;
        Path large = Fixture.mixed(compiler + linking).path();
        SameAnswers.as(small, large, Symbolizer.builder());

        long[] addresses = small.functionAddresses();
        long[] some = IntStream.range(0, 2000)
                .mapToLong(i -> addresses[i * 97 % addresses.length / 31 * 31])
                .toArray();
        for (int way = 0; way < 3; way++) {
            try (Symbolizer symbolizer = Symbolizer.create()) {
                Binary binary = symbolizer.open(large);
                Binary expected = symbolizer.open(small.path());
                binary.prepare(way == 0 ? new long[0] : some, way == 2);
                for (long address : ArrayUtils.addAll(some, addresses)) {
                    assertThat(binary.resolve(address)).isEqualTo(expected.resolve(address));
                    assertThat(binary.locate(address)).isEqualTo(expected.locate(address));
                }
                assertThat(symbolizer.memoryUse().peak() < HALF_OF_SECTION || !staysOnDisk)
                        .isTrue();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"g++ -g -O2", "g++ -g -O2 -flto"})
    void anIndexOfAStreamHasTheSameFramesAndVariables(String compiler, @TempDir Path folder) throws IOException {
        Fixture small = Fixture.mixed(compiler);
        try (Symbolizer symbolizer = Symbolizer.create()) {
            Binary expected = symbolizer.open(small.path());
            symbolizer
                    .open(Fixture.mixed(compiler + ZLIB + PADDING_SOURCE).path())
                    .saveIndex(folder.resolve("index"));
            Binary index = symbolizer.open(folder.resolve("index"));
            assertThat(index.resolve(small.functionAddresses())).isEqualTo(expected.resolve(small.functionAddresses()));
            for (long address : small.section(".bss").span().addresses().toArray()) {
                assertThat(index.variableAt(address)).isEqualTo(expected.variableAt(address));
            }
        }
    }

    /** The stream's checksum is wrong, which only a pass to its end can tell. */
    @Test
    void oneAddressStopsAtItsUnitAndDamageFoundLaterLeavesTheLines(@TempDir Path folder) throws IOException {
        Fixture sound = Fixture.compile("g++ -g -O2" + ZLIB + SOURCES + PADDING_SOURCE);
        byte[] bytes = sound.bytes();
        Fixture.Section info = sound.section(".debug_info");
        bytes[(int) (info.offset() + info.span().size() - 1)]++;
        long main = sound.symbol("main").start();
        try (Symbolizer symbolizer = Symbolizer.create()) {
            Resolution expected = symbolizer.open(sound.path()).resolve(main);
            Binary damaged = symbolizer.open(Files.write(folder.resolve("damaged"), bytes));
            assertThat(damaged.resolve(main)).isEqualTo(expected);

            damaged.functionsNamed("main");
            assertThat(damaged.resolve(main).location()).isEqualTo(expected.location());
            assertThat(damaged.resolve(main).miss().detail()).contains("cannot inflate .debug_info");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"g++ -g -O2", "g++ -g -O2 -flto"})
    void sheddingFreesTheTablesAndChangesNoResult(String compiler) throws IOException {
        Fixture small = Fixture.mixed(compiler);
        long[] addresses = small.functionAddresses();
        Path path = Fixture.mixed(compiler + ZLIB + PADDING_SOURCE).path();
        try (Symbolizer symbolizer = Symbolizer.create();
                FileSource source = new FileSource(path);
                Resolver resolver = new DwarfResolver(
                        new DebugFiles(
                                new SearchPaths(List.of(), null, null, null),
                                Formats.open(source, null),
                                "large",
                                path,
                                List.of()),
                        () -> null,
                        _ -> {})) {
            List<Resolution> expected = symbolizer.open(small.path()).resolve(addresses);
            Parallel.forEach(addresses.length, i -> {
                assertThat(resolver.resolve(addresses[i])).isEqualTo(expected.get(i));
                if (i % 50 == 0) {
                    resolver.shed();
                }
            });
            resolver.shed();
            long bare = resolver.footprint();
            resolver.resolve(small.symbol("main").start());
            assertThat(resolver.shed()).isPositive();
            assertThat(resolver.footprint()).isEqualTo(bare);
        }
    }
}
