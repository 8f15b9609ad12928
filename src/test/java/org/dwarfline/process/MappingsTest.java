package org.dwarfline.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.LoadSegment;
import org.dwarfline.model.Miss;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Segments, file offsets without the binary, and following a live process. */
class MappingsTest {
    private static final String BUILD =
            "gcc -g -O2 -shared -fPIC -Wl,--build-id -DNAME=work testdata/profile/plugin.c ";
    private static final long BASE = 0x7f0000000000L;

    private final Symbolizer symbolizer = Symbolizer.create();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        symbolizer.close();
    }

    private static List<LoadSegment> segmentsOf(Fixture file) {
        return Tools.run("llvm-readelf -lW", file.path())
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("LOAD"))
                .map(line -> {
                    long[] fields = Arrays.stream(line.split(" +"), 1, 6)
                            .mapToLong(Long::decode)
                            .toArray();
                    return new LoadSegment(
                            AddressRange.ofSize(fields[1], fields[4]),
                            OptionalLong.of(fields[0]),
                            fields[3],
                            line.contains("E "));
                })
                .toList();
    }

    /** As a loader maps it. */
    private RuntimeResolution resolve(Path file, LoadSegment segment, long address, long skipped) throws IOException {
        long start = (segment.addresses().start() & -4096) + skipped;
        AddressRange range =
                new AddressRange(BASE + start, BASE + ((segment.addresses().end() + 4095) & -4096));
        FileOffset offset = new FileOffset((segment.fileOffset().orElseThrow() & -4096) + skipped);
        return Mapping.ofFileOffset(NativeModule.of(symbolizer.open(file)), range, offset)
                .resolve(RuntimeAddress.exact(BASE + address));
    }

    private static LoadSegment holding(Fixture library, String function) {
        long address = library.symbol(function).start();
        return segmentsOf(library).stream()
                .filter(segment -> segment.addresses().contains(address))
                .findFirst()
                .orElseThrow();
    }

    private Path debugFileOf(Fixture library) {
        Tools.run("objcopy --only-keep-debug", library.path(), folder.resolve("debug"));
        return folder.resolve("debug");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-fuse-ld=bfd", "-fuse-ld=lld", "-Wl,-z,noseparate-code", "-Wl,-Ttext-segment=0x400000"})
    void fileOffsetsResolveWithADebugFileOrItsIndex(String linker) throws IOException {
        Fixture library = Fixture.compile(BUILD + linker);
        assertThat(symbolizer.open(library.path()).segments()).isEqualTo(segmentsOf(library));
        Path debug = debugFileOf(library);
        assertThat(symbolizer.open(debug).segments())
                .allMatch(segment -> segment.fileOffset().isEmpty());
        Path index = symbolizer.open(debug).saveIndex(folder.resolve("index")).path();
        Tools.run("eu-strip -f", folder.resolve("kept"), "-o", folder.resolve("stripped"), library.path());
        long address = library.symbol("work").start();
        for (Path file : List.of(debug, index, folder.resolve("kept"))) {
            RuntimeResolution result = resolve(file, holding(library, "work"), address, 0);
            assertThat(result.address()).as("%s: %s", file, result.miss()).isEqualTo(Address.of(address));
            assertThat(result.frames().getFirst().function()).isEqualTo("work");
        }
    }

    @Test
    void twoSegmentsOfOneSizeAreAmbiguous() throws IOException {
        Fixture library = Fixture.compile(BUILD + "-Wl,--section-start=.fini=0x100000");
        assertThat(resolve(
                                debugFileOf(library),
                                holding(library, "work"),
                                library.symbol("work").start(),
                                0)
                        .miss()
                        .reason())
                .isEqualTo(Miss.Reason.AMBIGUOUS_OFFSET);
    }

    @Test
    void soIsAPartOfASegment() throws IOException {
        Fixture library = Fixture.compile(BUILD + "-falign-functions=4096");
        long address = library.symbol("run").start();
        assertThat(resolve(library.path(), holding(library, "run"), address, 4096)
                        .address())
                .isEqualTo(Address.of(address));
        assertThat(resolve(debugFileOf(library), holding(library, "run"), address, 4096)
                        .miss()
                        .reason())
                .isEqualTo(Miss.Reason.AMBIGUOUS_OFFSET);
    }

    @Test
    void aLibraryThatIsLoadedLaterResolvesAfterARefresh() throws IOException {
        Path library = Fixture.compile(BUILD).path();
        String script =
                "import ctypes, sys\nprint(flush=True)\ninput()\nprint(ctypes.cast(ctypes.CDLL(sys.argv[1]).work, ctypes.c_void_p).value, flush=True)\ninput()";
        Process process = Tools.start(Tools.prepare(List.of("python3", "-c", script, library.toString())));
        try {
            process.inputReader().readLine();
            AddressSpace space = AddressSpace.ofProcess(symbolizer, process.pid());
            List<Mapping> before = space.mappings();
            process.outputWriter().append('\n').flush();
            RuntimeAddress address =
                    RuntimeAddress.exact(Long.parseLong(process.inputReader().readLine()));
            assertThat(space.resolve(address).miss().reason()).isEqualTo(Miss.Reason.NOT_MAPPED);

            space.refresh(100);
            assertThat(space.resolve(address).frames().getFirst().function()).isEqualTo("work");
            assertThat(space.mappings(99)).isEqualTo(before);
            assertThat(space.mappings())
                    .containsAll(before)
                    .map(mapping -> Long.toHexString(mapping.range().start()))
                    .isEqualTo(Files.readAllLines(Path.of("/proc/" + process.pid() + "/maps")).stream()
                            .filter(line -> line.matches("\\S+ ..x.* [/\\[].*"))
                            .map(line -> line.replaceAll("^0+|-.*", ""))
                            .toList());

            process.destroyForcibly().onExit().join();
            assertThatThrownBy(space::refresh).hasMessageContaining("has ended");
            assertThat(space.resolve(address).frames()).isNotEmpty();
            assertThatThrownBy(space.copy()::refresh).isInstanceOf(IllegalStateException.class);
        } finally {
            process.destroyForcibly();
        }
    }
}
