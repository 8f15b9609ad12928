package org.dwarfline.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dwarfline.process.RuntimeAddress.exact;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Text;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressSpaceTest {
    private static final long BASE = 0xffff_8000_0000_0000L;

    private final Symbolizer symbolizer = Symbolizer.create();

    @AfterEach
    void close() {
        symbolizer.close();
    }

    private static String function(RuntimeResolution answer) {
        return answer.frames().isEmpty()
                ? answer.miss().reason().name()
                : answer.frames().get(answer.frames().size() - 1).function();
    }

    private static Mapping named(String name, long start, long size) {
        return Mapping.ofImage(NativeModule.generated(name, Text.of(name)), AddressRange.ofSize(start, size));
    }

    @Property(tries = 200, seed = "7")
    void agreesWithAListOfChanges(@ForAll long seed) {
        record Change(long time, AddressRange range, String name) {}
        Random random = new Random(seed);
        AddressSpace space = new AddressSpace();
        List<Change> changes = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            Mapping mapping = named("m" + i, Long.MAX_VALUE - 16 + random.nextInt(32), random.nextInt(12));
            Change change =
                    new Change(random.nextInt(10), mapping.range(), random.nextInt(3) == 0 ? "NOT_MAPPED" : "m" + i);
            changes.add(i % 7 == 6 ? new Change(change.time(), new AddressRange(0, -1), "NOT_MAPPED") : change);
            if (i % 7 == 6) {
                space.unmapAll(change.time());
            } else if (change.name().equals("NOT_MAPPED")) {
                space.unmap(change.time(), change.range());
            } else {
                space.map(change.time(), mapping);
            }
        }
        changes.sort(Comparator.comparingLong(Change::time));
        int horizon = random.nextInt(12) - 2;
        space.forgetBefore(horizon);
        for (int time = horizon; time < 11; time++) {
            for (int i = -20; i < 30; i++) {
                long address = Long.MAX_VALUE + i;
                String expected = "NOT_MAPPED";
                for (Change change : changes) {
                    expected = change.time() <= time && change.range().contains(address) ? change.name() : expected;
                }
                assertThat(function(space.resolve(exact(address), time))).isEqualTo(expected);
                assertThat(function(space.resolve(RuntimeAddress.returningTo(address + 1), time)))
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void anImageInMemoryAtADeviceAddress() throws IOException {
        Fixture demo = Fixture.demo();
        Binary image = symbolizer.open("kernel", ByteBuffer.wrap(demo.bytes()));
        AddressSpace device = new AddressSpace();
        device.map(5, Mapping.ofImage(NativeModule.of(image), AddressRange.ofSize(BASE + 0x100, 0x10000)));
        RuntimeAddress address = exact(BASE + 0x100 + demo.symbol("restart").start());
        assertThat(function(device.resolve(address, 5))).isEqualTo("restart");
        assertThat(function(device.resolve(address, 4))).isEqualTo("NOT_MAPPED");
    }

    @Test
    void anotherBuildIdGivesAMissAndNoName() {
        Fixture demo = Fixture.demo();
        NativeModule module =
                NativeModule.of(symbolizer, BinaryId.of(demo.path().toString(), "00AA"));
        RuntimeResolution answer = Mapping.ofImage(module, AddressRange.ofSize(BASE, 0x10000))
                .resolve(exact(BASE + demo.symbol("restart").start()));
        assertThat(function(answer)).isEqualTo("BUILD_ID_DIFFERS");
    }

    @Test
    void aThumbReturnAddressLosesItsModeBit() throws IOException {
        Fixture thumb = Fixture.ofCase("arm-thumb");
        Binary binary = symbolizer.open(thumb.path());
        Fixture.Span first = thumb.symbols().stream()
                .filter(symbol -> symbol.size() > 0)
                .findFirst()
                .orElseThrow();
        RuntimeResolution answer =
                NativeModule.of(binary).resolve(open -> Address.of(first.end() | 1), AddressKind.RETURN);
        assertThat(function(answer)).isEqualTo(first.name());
    }

    @Test
    void aSysrootsLinksStayInsideIt(@TempDir Path root) throws IOException {
        Files.copy(
                Fixture.demo().path(),
                Files.createDirectories(root.resolve("usr/bin")).resolve("env"));
        Files.createSymbolicLink(root.resolve("bin"), Path.of("/usr/bin"));
        try (Symbolizer rooted = Symbolizer.builder().sysroot(root).build()) {
            assertThat(rooted.find(BinaryId.of("/../bin/env", null)).symbolsNamed("restart"))
                    .hasSize(1);
            assertThatThrownBy(() -> rooted.find(BinaryId.of("/bin/sh", null))).hasMessageContaining("No such file");
        }
    }

    /** A process that has printed the addresses of its main, a library's function, the vDSO and anonymous code. */
    private record Resident(Process process, List<Long> addresses) implements AutoCloseable {
        static Resident start(List<String> command) throws IOException {
            Process process = Tools.start(Tools.prepare(command).redirectError(ProcessBuilder.Redirect.INHERIT));
            String line = process.inputReader(UTF_8).readLine();
            return new Resident(
                    process,
                    Arrays.stream(line.split(" ", -1)).map(Long::decode).toList());
        }

        List<String> functionsIn(AddressSpace space) {
            return addresses.stream()
                    .map(address -> function(space.resolve(exact(address))))
                    .toList();
        }

        String maps() throws IOException {
            return Files.readString(Path.of("/proc/" + process.pid() + "/maps"));
        }

        @Override
        public void close() throws IOException {
            process.getOutputStream().close();
            process.onExit().join();
        }
    }

    private static Path resident(String flags) {
        return Fixture.compile("clang -g " + flags + " testdata/crash/resident.c")
                .path();
    }

    private static Path library(String flags) {
        return Fixture.compile("clang -g -shared -fPIC " + flags + " testdata/crash/trace.c")
                .path();
    }

    @ParameterizedTest
    @CsvSource({
        "-pie, -O1",
        "-no-pie, '-Wl,-Ttext-segment=0x200000'",
        "-fuse-ld=lld, -fuse-ld=lld",
        "-fuse-ld=lld -no-pie, '-fuse-ld=lld -Wl,--image-base=0x40000'"
    })
    void aLiveProcessAndItsMapsText(String programFlags, String libraryFlags) throws IOException {
        try (Resident resident = Resident.start(Tools.words("env", resident(programFlags), library(libraryFlags)))) {
            Path perfMap = Path.of("/tmp/perf-" + resident.process().pid() + ".map");
            Files.writeString(
                    perfMap,
                    "%x 10 old\n0x%1$x 0x20 JS:*hot loop\r\n"
                            .formatted(resident.addresses().get(3)));
            List<String> live = resident.functionsIn(
                    AddressSpace.ofProcess(symbolizer, resident.process().pid()));
            Files.delete(perfMap);
            assertThat(live).startsWith("main", "relay").endsWith("JS:*hot loop");
            assertThat(live.get(2)).endsWith("clock_getres");
            assertThat(resident.functionsIn(
                            AddressSpace.ofMaps(symbolizer, resident.maps().replace("\n", "\r\n"))))
                    .containsExactly("main", "relay", "NO_BINARY", "NOT_MAPPED");
        }
    }

    @Test
    void aFileThatWasReplacedSinceItWasLoaded(@TempDir Path folder) throws IOException {
        Path program = Files.copy(resident("-pie"), folder.resolve("an app"));
        AddressSpace space;
        Resident resident = Resident.start(Tools.words("env", program, library("-O1")));
        try (resident) {
            Files.copy(Fixture.demo().path(), program, StandardCopyOption.REPLACE_EXISTING);
            space = AddressSpace.ofProcess(symbolizer, resident.process().pid());
            assertThat(resident.functionsIn(AddressSpace.ofMaps(symbolizer, resident.maps())))
                    .startsWith("NO_BINARY", "relay");
        }
        assertThat(resident.functionsIn(space)).startsWith("main", "relay");
    }

    @Test
    void aProcessInAnotherMountNamespace(@TempDir Path folder) throws IOException {
        Files.copy(Fixture.demo().path(), folder.resolve("lib.so"));
        String script = "mount -t tmpfs tmpfs \"$1\" && cp \"$3\" \"$1/lib.so\" && exec \"$2\" \"$1/lib.so\"";
        try (Resident resident = Resident.start(Tools.words(
                "unshare --map-root-user --mount sh -c", script, "sh", folder, resident("-pie"), library("-O1")))) {
            assertThat(resident.functionsIn(AddressSpace.ofProcess(
                            symbolizer, resident.process().pid())))
                    .startsWith("main", "relay");
        }
    }

    @Test
    void badInputIsNamed() {
        assertThatThrownBy(() -> AddressSpace.ofProcess(symbolizer, Integer.MAX_VALUE))
                .hasMessageContaining("/proc/2147483647/maps");
        assertThatThrownBy(() -> AddressSpace.ofMaps(symbolizer, "hello"))
                .hasMessageContaining("form of /proc/PID/maps");
        assertThatThrownBy(() -> new AddressSpace().mapGeneratedCode(0, Path.of("LICENSE")))
                .hasMessageContaining("START SIZE NAME");
    }
}
