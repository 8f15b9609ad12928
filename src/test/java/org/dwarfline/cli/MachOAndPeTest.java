package org.dwarfline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.Miss;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Expected output comes from llvm-symbolizer 19. */
class MachOAndPeTest {
    @TempDir
    Path folder;

    private List<Path> compile(String flags) {
        List<Path> objects = List.of(folder.resolve("shapes.o"), folder.resolve("other.o"));
        Tools.run("clang++ -O2 -fno-exceptions -c testdata/mixed/shapes.cc " + flags, "-o", objects.get(0));
        Tools.run("clang++ -O2 -fno-exceptions -c testdata/mixed/other.cc " + flags, "-o", objects.get(1));
        return objects;
    }

    private Path machO(String architecture, String flags, String name) {
        List<Path> objects = compile("--target=" + architecture + "-apple-macos11 " + flags);
        Path app = folder.resolve(name);
        Tools.run(
                "ld64.lld -platform_version macos 11 11 -undefined dynamic_lookup -arch",
                architecture,
                objects.get(0),
                objects.get(1),
                "-o",
                app);
        Tools.run("dsymutil", app);
        return app;
    }

    /** Every address that LLVM's disassembler shows an instruction at, and that has a line. */
    private static long[] instructions(Path app, String flags) {
        return Tools.run("llvm-objdump -d --no-show-raw-insn " + flags, app)
                .lines()
                .filter(line ->
                        line.matches(" *\\p{XDigit}+:\\s.*") && !line.matches(".*\\s(int3|nop\\w*|<unknown>)\\b.*"))
                .mapToLong(line ->
                        Long.parseLong(line.substring(0, line.indexOf(':')).strip(), 16))
                .toArray();
    }

    private static void assertSameAsLlvm(long[] addresses, String flags, Object module) {
        String input = Fixture.asInput(addresses);
        String expected = Tools.feed(input, "llvm-symbolizer --no-demangle " + flags + " --obj", module);
        assertThat(expected).contains("twice", "shapes.h:5");
        assertThat(Commands.run(input, "llvm-symbolizer --no-demangle " + flags + " --obj", module))
                .isEqualTo(new Tools.Result(0, expected, ""));
    }

    private static void assertPureJavaHasLines(Path app, long[] addresses) throws IOException {
        Binary pure = Symbolizer.builder().pureJava().build().open(app);
        assertThat(LongStream.of(addresses)
                        .mapToObj(address -> Chains.inFull(pure.locate(address).orElse(null))))
                .containsExactly(
                        Tools.feed(Fixture.asInput(addresses), "llvm-symbolizer -f=none --no-inlines --obj", app)
                                .split("\n\n"));
    }

    @ParameterizedTest
    @CsvSource({"x86_64, -gdwarf-4", "arm64, -gdwarf-5"})
    void thinMachOWithItsDsym(String architecture, String flags) throws IOException {
        Path app = machO(architecture, flags, "app");
        long[] addresses = instructions(app, "--section=__text");
        assertSameAsLlvm(addresses, "", app);
        assertSameAsLlvm(addresses, "", app + ".dSYM/Contents/Resources/DWARF/app");
        assertPureJavaHasLines(app, addresses);
    }

    @Test
    void aDsymIsFoundByItsUuidWhateverItsName() throws IOException {
        Path app = machO("arm64", "-g", "app");
        long address = instructions(app, "--section=__text")[0];
        String expected = Chains.of(Symbolizer.create().open(app).resolve(address));
        Path right = Files.move(
                folder.resolve("app.dSYM"),
                Files.createDirectory(folder.resolve("symbols")).resolve("v1.dSYM"));
        machO("arm64", "-g -O0", "other");
        Files.move(folder.resolve("other.dSYM"), folder.resolve("app.dSYM"));

        assertThat(Symbolizer.create().open(app).resolve(address).miss().reason())
                .isEqualTo(Miss.Reason.BUILD_ID_DIFFERS);
        Symbolizer symbolizer =
                Symbolizer.builder().debugDirectory(right.getParent()).build();
        assertThat(Chains.of(symbolizer.open(app).resolve(address)))
                .isEqualTo(expected)
                .contains("shapes.cc");
        assertThat(Chains.of(symbolizer.open(right).resolve(address))).isEqualTo(expected);
    }

    @Test
    void universalFilesNeedAnArchitecture() throws IOException {
        Path intel = machO("x86_64", "-g", "intel");
        Path arm = machO("arm64", "-g", "arm");
        String inside = ".dSYM/Contents/Resources/DWARF/";
        Path app = folder.resolve("app");
        Path dsym = Files.createDirectories(Path.of(app + inside)).resolve("app");
        Tools.run("llvm-lipo -create", intel, arm, "-output", app);
        Tools.run("llvm-lipo -create", intel + inside + "intel", arm + inside + "arm", "-output", dsym);
        assertSameAsLlvm(instructions(intel, "--section=__text"), "--default-arch=x86_64", app);
        assertSameAsLlvm(instructions(arm, "--section=__text"), "", app + ":arm64");
        assertThat(Commands.run("", "addr2line 0 -e", app).err()).contains("x86_64 and arm64; name one");
    }

    @ParameterizedTest
    @CsvSource({"x86_64, i386pep, 0x140000000", "i686, i386pe, 0x400000", "aarch64, arm64pe, 0x140000000"})
    void peWithDwarf(String architecture, String emulation, long imageBase) throws IOException {
        List<Path> objects = compile("-gdwarf-4 --target=" + architecture + "-w64-windows-gnu");
        Path app = folder.resolve("app.exe");
        // There is no C library here to supply __main.
        String prefix = architecture.equals("i686") ? "_" : "";
        Tools.run(
                "ld.lld -e main -m",
                emulation,
                "-Xlink=-alternatename:%1$s__main=%1$smain".formatted(prefix),
                objects.get(0),
                objects.get(1),
                "-o",
                app);
        long[] addresses = instructions(app, "");
        // LLVM puts the symbol, with its underscore, in place of DWARF's name.
        String names = prefix.isEmpty() ? "" : "-f=short ";
        assertSameAsLlvm(addresses, names, app);
        assertSameAsLlvm(
                LongStream.of(addresses).map(address -> address - imageBase).toArray(),
                names + "--relative-address",
                app);
        assertPureJavaHasLines(app, addresses);

        Tools.run("llvm-objcopy --only-keep-debug", app, app + ".debug");
        Tools.run("llvm-objcopy --strip-all --add-gnu-debuglink", app + ".debug", app);
        assertSameAsLlvm(addresses, "-f=short", app);
    }

    @ParameterizedTest
    @CsvSource({"darwin", "windows"})
    void goKeepsCompressedDwarfInTheBinary(String system) throws IOException {
        Path app = folder.resolve("app");
        Tools.run(
                "env CGO_ENABLED=0 GOARCH=amd64 GOOS=" + system + " go build -o",
                app,
                "testdata/cases/go-inlining/main.go");
        long outer =
                Long.parseLong(Tools.run("go tool nm", app).replaceFirst("(?s).*\\s(\\w+) T main.outer\n.*", "$1"), 16);
        assertThat(Chains.in(Symbolizer.create().open(app), new Fixture.Span("", outer, 64)))
                .contains("main.leaf main.go:6 < main.middle main.go:11 < main.outer main.go:16");
    }
}
