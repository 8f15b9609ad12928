package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.dwarfline.backtrace.Annotator;
import org.dwarfline.dwarf.DwTag;
import org.dwarfline.dwarf.Dwarf;
import org.dwarfline.model.Account;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.SameAnswers;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a binary's DWARF is shipped, it answers as the whole binary does, which other tests hold against LLVM. */
class SeparateFilesTest {
    private final Fixture whole = Fixture.mixed("g++ -g -O2 -Wl,--build-id=0xabcdef01");
    private final Fixture other = Fixture.mixed("g++ -g -O1 -Wl,--build-id=0x12345678");
    private final long main = whole.symbol("main").start();

    @TempDir
    Path folder;

    private Path app;

    @BeforeEach
    void makeFolders() throws IOException {
        app = Files.createDirectories(folder.resolve("root/bin")).resolve("app");
        Files.createDirectories(folder.resolve("given"));
    }

    private Symbolizer.Builder searching() {
        return Symbolizer.builder().debugDirectory(folder.resolve("given")).sysroot(folder.resolve("root"));
    }

    private Path strip(Fixture fixture, String debugPlace) throws IOException {
        Path debug =
                folder.resolve(debugPlace.replace("FOLDER", folder.toString().substring(1)));
        Files.createDirectories(debug.getParent());
        Tools.run("objcopy --only-keep-debug", fixture.path(), debug);
        Tools.run("objcopy --strip-all --add-gnu-debuglink", debug, fixture.path(), app);
        return debug;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "given/.build-id/ab/cdef01.debug",
                "root/usr/lib/debug/.build-id/ab/cdef01.debug",
                "root/bin/app.debug",
                "root/bin/.debug/app.debug",
                "given/FOLDER/root/bin/app.debug",
                "root/usr/lib/debug/bin/app.debug",
                "given/app.debug"
            })
    void findsTheDebugFile(String place) throws IOException {
        Path debug = strip(whole, place);
        SameAnswers.as(whole, app, searching());
        SameAnswers.as(whole, debug, Symbolizer.builder());
        assertThat(searching().build().open(app).account().sourcesOf(Account.Part.DWARF))
                .containsExactly(debug.toString());
    }

    @Test
    void opensByBuildIdAlone() throws IOException {
        strip(whole, "given/.build-id/ab/cdef01.debug");
        Symbolizer symbolizer = Symbolizer.builder()
                .environment(Map.of("DWARFLINE_DEBUG_DIRS", "/nowhere:" + folder + "/given"))
                .build();
        assertThat(symbolizer.openBuildId("ABCDEF01").resolve(main))
                .isEqualTo(symbolizer.open(whole.path()).resolve(main));
        assertThatIOException()
                .isThrownBy(() -> symbolizer.openBuildId("abcdef02"))
                .withMessage("build id abcdef02: no debug file was found");
        assertThatIOException().isThrownBy(() -> symbolizer.openBuildId("../x")).withMessageContaining("hexadecimal");
    }

    @ParameterizedTest
    @CsvSource({"0xabcdef01, build id is 12345678", "none, CRC is"})
    void anotherBuildsFileIsNeverUsed(String buildId, String refusal) throws IOException {
        Fixture fixture = Fixture.mixed("g++ -g -O2 -Wl,--build-id=" + buildId);
        Path right = strip(fixture, "given/app.debug");
        Tools.run("objcopy --only-keep-debug", other.path(), app + ".debug");
        Tools.run("mkfifo", Files.createDirectory(app.resolveSibling(".debug")).resolve("app.debug"));
        SameAnswers.as(fixture, app, searching());

        Files.delete(right);
        Binary binary = searching().build().open(app);
        Resolution answer = binary.resolve(fixture.symbol("main").start());
        assertThat(answer.frames()).isEmpty();
        assertThat(answer.miss().reason()).isEqualTo(Miss.Reason.BUILD_ID_DIFFERS);
        assertThat(answer.miss().detail()).contains(refusal);
        assertThat(binary.account().advice()).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"zstd", "zlib-gnu"})
    void readsCompressedSections(String method) throws IOException {
        Tools.run("objcopy --compress-debug-sections=" + method, whole.path(), app);
        assertThat(Files.size(app)).isLessThan(Files.size(whole.path()));
        SameAnswers.as(whole, app, Symbolizer.builder());
    }

    @ParameterizedTest
    @CsvSource({
        "-gdwarf-5, -M ../common.debug, root/common.debug",
        "-gdwarf-4, -M /usr/lib/debug/.dwz/x/common.debug, root/usr/lib/debug/.dwz/x/common.debug",
        "-gdwarf-4, -M /usr/lib/debug/.dwz/x/common.debug, given/.dwz/x/common.debug",
        "-gdwarf-5, --dwarf-5 -M common.debug, root/bin/common.debug"
    })
    void readsWhatDwzMoved(String version, String flags, String place) throws IOException {
        Fixture fixture = Fixture.mixed("g++ -O2 " + version);
        Path common = folder.resolve(place);
        Files.createDirectories(common.getParent());
        Tools.run(
                "dwz " + flags + " -m",
                common,
                Files.copy(fixture.path(), app),
                Files.copy(fixture.path(), folder.resolve("twin")));
        SameAnswers.as(fixture, app, searching());

        Files.write(common, other.bytes());
        Binary lacking = searching().build().open(app);
        Binary sound = searching().build().open(fixture.path());
        for (long address : fixture.symbol("_ZN8geometry5otherEi").addresses().toArray()) {
            Resolution answer = lacking.resolve(address);
            assertThat(answer.miss().detail()).contains("common.debug");
            assertThat(answer.location().line())
                    .isEqualTo(sound.resolve(address).location().line());
            assertThat(answer.frames()).hasSameSizeAs(sound.resolve(address).frames());
            assertThat(answer.frames().get(answer.frames().size() - 1).function())
                    .isEqualTo("geometry::other(int)");
        }
    }

    @Test
    void theCursorsFollowDwzToo() throws IOException {
        try (Dwarf dwarf = Dwarf.open(Fixture.ofCase("dwz-altlink").path())) {
            assertThat(dwarf.units().stream()
                            .flatMap(unit -> unit.root().descendants().stream())
                            .filter(die -> die.tag() == DwTag.INLINED_SUBROUTINE)
                            .map(die -> die.name().orElseThrow()))
                    .containsOnly("leaf", "middle");
        }
    }

    @Test
    void theStrippedCaseIsNamedFromItsDebugFile() throws IOException {
        Path binary = Fixture.ofCase("debuglink-stripped").path();
        Fixture debug = new Fixture(Path.of(binary + ".debug"));
        Binary opened = Symbolizer.create().open(binary);
        assertThat(Chains.in(opened, debug.symbol("outer")))
                .contains("leaf main.c:4 < middle main.c:9 < outer main.c:13");
        assertThat(Chains.in(opened, debug.symbol("_start"))).containsExactly("_start");
    }

    @Test
    void miniDebugInfoAndExportsAreMerged() throws IOException {
        Fixture fixture = Fixture.ofCase("minidebuginfo");
        Fixture.Span all = new Fixture.Span(
                "",
                fixture.symbol("visible").start(),
                fixture.symbol("entry").end() - fixture.symbol("visible").start());
        for (Symbolizer symbolizer :
                List.of(Symbolizer.create(), Symbolizer.builder().pureJava().build())) {
            assertThat(Chains.in(symbolizer.open(fixture.path()), all)).containsExactly("visible", "hidden", "entry");
        }
    }

    @Test
    void theSystemsLibcResolvesWithNoOption() throws IOException {
        Fixture libc =
                new Fixture(Path.of(Tools.run("gcc -print-file-name=libc.so.6").strip()));
        long address = libc.symbol("qsort@").start();
        String expected = Tools.run("llvm-symbolizer --functions=none --no-inlines -e", libc.path(), address);
        assertThat(expected).contains(".c:");
        var location = Symbolizer.create().open(libc.path()).resolve(address).location();
        assertThat(location.file() + ":" + location.line() + ":" + location.column())
                .isEqualTo(expected.strip());
    }

    @Test
    void aRootIsSearchedEvenIfTheFileIsOpenAlready() throws IOException {
        strip(whole, "root/usr/lib/debug/.build-id/ab/cdef01.debug");
        try (Symbolizer symbolizer = Symbolizer.create()) {
            assertThat(symbolizer.open(app).hasDebugInformation()).isFalse();
            assertThat(symbolizer.openInRoot(app, folder.resolve("root")).resolve(main))
                    .isEqualTo(symbolizer.open(whole.path()).resolve(main));
        }
        try (Symbolizer symbolizer = searching().build()) {
            assertThat(Annotator.builder(symbolizer).file(app).build().annotate("0x%x".formatted(main)))
                    .contains(" in main at ");
        }
    }

    @Test
    void anAbsoluteLinkStaysInTheSysroot() throws IOException {
        strip(whole, "root/opt/symbols");
        Path tree = Files.createDirectories(folder.resolve("root/usr/lib/debug/.build-id/ab"));
        Files.createSymbolicLink(tree.resolve("cdef01.debug"), Path.of("/opt/symbols"));
        SameAnswers.as(whole, app, searching());
    }

    @Test
    void anIncompleteOrUnreadableSourceDoesNotHideASoundOne() throws IOException {
        Path debug = strip(whole, "root/bin/app.debug");
        Tools.run("objcopy --remove-section=.debug_line --add-gnu-debuglink", debug, whole.path(), app);
        byte[] zeroed = Files.readAllBytes(debug);
        int info = (int) new Fixture(debug).section(".debug_info").offset();
        Arrays.fill(
                zeroed,
                info,
                info + (int) new Fixture(debug).section(".debug_info").span().size(),
                (byte) 0);
        Files.write(
                Files.createDirectories(folder.resolve("given/.build-id/ab")).resolve("cdef01.debug"), zeroed);
        Binary binary = searching().build().open(app);
        assertThat(binary.account().sourcesOf(Account.Part.DWARF)).containsExactly(debug.toString());
        assertThat(binary.resolve(main))
                .isEqualTo(Symbolizer.create().open(whole.path()).resolve(main));
    }
}
