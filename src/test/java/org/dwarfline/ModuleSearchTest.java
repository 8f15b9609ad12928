package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.cli.Commands;
import org.dwarfline.dwarf.Dwarf;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Resolution;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeAddress;
import org.dwarfline.process.RuntimeResolution;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Json;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every task finds a module in the same way. The demo's source has line 2 of store inlined at the start of restart. */
class ModuleSearchTest {
    private final Fixture demo = Fixture.demo();
    private final long address = demo.symbol("restart").start();

    @TempDir
    Path folder;

    private Path debugDirectoryWith(String name) throws IOException {
        Path directory = Files.createDirectories(folder.resolve("debug"));
        Files.createDirectories(directory.resolve(name).getParent());
        Tools.run("objcopy --only-keep-debug", demo.path(), directory.resolve(name));
        return directory;
    }

    @ParameterizedTest
    @CsvSource({"stale,stored", "stale,flat", "gone,stored", "gone,flat", "stripped,flat"})
    void symbolizeBatchAndTheLibraryAgree(String binary, String debugFile) throws IOException {
        Path app = folder.resolve("app");
        String id = demo.buildId();
        switch (binary) {
            case "stale" -> Files.copy(Path.of("/bin/sh"), app);
            case "stripped" -> Tools.run("strip -o", app, demo.path());
            default -> {}
        }
        Path directory = debugDirectoryWith(
                debugFile.equals("flat")
                        ? "app.debug"
                        : ".build-id/%s/%s.debug".formatted(id.substring(0, 2), id.substring(2)));

        String frame = "#0 0x1 (%s+0x%x) (BuildId: %s)".formatted(app, address, id);
        assertThat(Commands.run(frame, "symbolize --debug-dir", directory).out())
                .contains("in store at /src/demo.c:2");
        String record = "{\"module\":\"%s\",\"build_id\":\"%s\",\"address\":%d}".formatted(app, id, address);
        assertThat(Json.lines(Commands.run(record, "batch --debug-dir", directory)
                                .out())
                        .getFirst())
                .containsEntry("/frames/0/function", "store");
        try (Symbolizer symbolizer =
                Symbolizer.builder().debugDirectory(directory).build()) {
            Resolution found = symbolizer.find(BinaryId.of(app.toString(), id)).resolve(address);
            assertThat(found.innermost().function()).isEqualTo("store");
            assertThat(found.outermost().function()).isEqualTo("restart");
        }
    }

    @Test
    void aFlatDebugFileServesAStrippedBinaryOnlyIfItIsItsOwn() throws IOException {
        Path directory = debugDirectoryWith("app.debug");
        Path app = folder.resolve("app");
        Tools.run("strip -o", app, demo.path());
        try (Symbolizer symbolizer =
                Symbolizer.builder().debugDirectory(directory).build()) {
            assertThat(symbolizer
                            .open(app)
                            .locate(Address.of(address))
                            .orElseThrow()
                            .line())
                    .isEqualTo(2);
            try (Dwarf dwarf = symbolizer.openDwarf(app)) {
                assertThat(dwarf.entriesNamed("restart")).isNotEmpty();
            }
            assertThatThrownBy(() -> Dwarf.open(app)).hasMessageContaining("no DWARF");
            Path other = Files.copy(
                    Path.of("/bin/sh"),
                    Files.createDirectory(folder.resolve("other")).resolve("app"));
            assertThat(symbolizer.find(BinaryId.of(other.toString(), null)).hasDebugInformation())
                    .isFalse();
        }
    }

    @Test
    void manyRunTimeAddressesKeepTheirOrderAndTheirKinds() throws IOException {
        try (Symbolizer symbolizer = Symbolizer.create()) {
            AddressSpace space = new AddressSpace();
            NativeModule app =
                    NativeModule.of(symbolizer, BinaryId.of(demo.path().toString(), null));
            NativeModule gone = NativeModule.of(symbolizer, BinaryId.of("/gone", null));
            space.map(0, Mapping.ofImage(app, AddressRange.ofSize(0x10000, 0x10000)));
            space.map(0, Mapping.ofImage(gone, AddressRange.ofSize(0x20000, 0x10000)));
            List<RuntimeResolution> results = space.resolve(List.of(
                    RuntimeAddress.returningTo(0x10001 + address),
                    RuntimeAddress.exact(0x20000),
                    RuntimeAddress.exact(1),
                    RuntimeAddress.exact(0x10000 + address)));
            assertThat(results)
                    .extracting(result -> result.miss() == null
                            ? result.frames().getFirst().function()
                            : result.miss().reason().code())
                    .containsExactly("store", "no_binary", "not_mapped", "store");
            assertThat(results).extracting(RuntimeResolution::module).containsExactly(app, gone, null, app);
            assertThat(results.getFirst().address()).isEqualTo(Address.of(address + 1));
        }
    }
}
