package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dwarfline.cli.Commands;
import org.dwarfline.dwarf.Dwarf;
import org.dwarfline.model.BinaryId;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.SameAnswers;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Libraries inside JARs and APKs. */
class ArchivesTest {
    private final Fixture library = Fixture.mixed("g++ -g -O2 -shared -fPIC -Wl,--build-id=0xabcdef02");
    private final Fixture other = Fixture.demo();
    private final Symbolizer symbolizer = Symbolizer.create();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        symbolizer.close();
    }

    /** An APK's members are stored, and a JAR's are deflated. */
    private Path zip(String name, Map<String, Path> members) throws IOException {
        Path archive = folder.resolve(name);
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (Map.Entry<String, Path> member : new TreeMap<>(members).entrySet()) {
                byte[] bytes = Files.readAllBytes(member.getValue());
                ZipEntry entry = new ZipEntry(member.getKey());
                if (name.endsWith(".apk")) {
                    CRC32 crc = new CRC32();
                    crc.update(bytes);
                    entry.setMethod(ZipEntry.STORED);
                    entry.setSize(bytes.length);
                    entry.setCrc(crc.getValue());
                }
                out.putNextEntry(entry);
                out.write(bytes);
            }
        }
        return archive;
    }

    private Path forTwoMachines(String name) throws IOException {
        return zip(name, Map.of("lib/arm/libshapes.so", other.path(), "lib/x86_64/libshapes.so", library.path()));
    }

    private String tombstone(String path) {
        return "#00 pc %016x  %s (offset 0x1000) (BuildId: abcdef02)\n"
                .formatted(library.symbol("main").start(), path);
    }

    private String withoutBuildId(String path) {
        return "%s(+0x%x) [0x7f0000001000]\n"
                .formatted(path, library.symbol("main").start() + 1);
    }

    private static void assertResolves(String log, String command, Object... further) {
        Tools.Result result = Commands.run(log, command, further);
        assertThat(result.out()).as(result.err()).containsPattern("main at \\S*shapes.cc:");
    }

    @ParameterizedTest
    @CsvSource({
        "app.jar, !lib/x86_64/libshapes.so",
        "app.apk, !/lib/x86_64/libshapes.so",
        "app.apk, !libshapes.so",
        "app.bin, !libshapes.so"
    })
    void aMemberIsOpenedByItsPath(String name, String member) throws IOException {
        Path archive =
                zip(name, Map.of("lib/x86_64/libshapes.so", library.path(), "lib/x86_64/libother.so", other.path()));
        SameAnswers.as(library, Path.of(archive + member), Symbolizer.builder());
        assertThat(Chains.in(symbolizer.open(Path.of(archive + "!libother.so")), other.symbol("main")))
                .anyMatch(chain -> chain.contains("demo.c"));
        try (Dwarf dwarf = Dwarf.open(Path.of(archive + member))) {
            assertThat(dwarf.units()).hasSize(2);
        }
    }

    @Test
    void aRealFileWithSuchANameComesFirst() throws IOException {
        Path path = Files.copy(
                other.path(), Path.of(zip("app.jar", Map.of("libshapes.so", library.path())) + "!libshapes.so"));
        assertThat(symbolizer.open(path).buildId()).contains(other.buildId());
    }

    @Test
    void aNewArchiveIsReadAnew() throws IOException {
        Path member = Path.of(zip("app.jar", Map.of("lib.so", library.path())) + "!lib.so");
        assertThat(symbolizer.open(member).buildId()).contains("abcdef02");
        zip("app.jar", Map.of("lib.so", other.path()));
        assertThat(symbolizer.open(member).buildId()).contains(other.buildId());
    }

    @Test
    void aDebugFileIsFoundBesideAMemberOrInAGivenArchive() throws IOException {
        Path debugFile = folder.resolve("libshapes.debug");
        Path stripped = Files.createDirectory(folder.resolve("bin")).resolve("libshapes.so");
        Tools.run("objcopy --only-keep-debug", library.path(), debugFile);
        Tools.run("objcopy --strip-all --add-gnu-debuglink", debugFile, library.path(), stripped);
        Path archive = zip("app.jar", Map.of("native/libshapes.so", stripped, "native/libshapes.debug", debugFile));
        SameAnswers.as(library, Path.of(archive + "!native/libshapes.so"), Symbolizer.builder());
        SameAnswers.as(library, stripped, Symbolizer.builder().debugDirectory(archive));
    }

    @Test
    void withABuildIdAnArchiveOffersItsLibraryUnderAnyName() throws IOException {
        Path jar = forTwoMachines("app.jar");
        String log = tombstone("/gone/jna123.tmp");
        assertResolves(log, "symbolize -e", jar);
        assertResolves(log, "symbolize --debug-dir", jar);
        assertResolves(log, "symbolize --debug-dir", folder);
        assertThat(symbolizer.find(BinaryId.of(null, "abcdef02"), List.of(jar)))
                .hasToString(jar + "!/lib/x86_64/libshapes.so");
    }

    @Test
    void aTombstonesPackageIsReadWhereItSays() throws IOException {
        forTwoMachines("base.apk");
        assertResolves(tombstone("/base.apk!libshapes.so"), "symbolize --sysroot", folder);
        assertResolves(tombstone("/base.apk"), "symbolize --sysroot", folder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "libshapes.so",
                "libshapes8412345678901234567.so",
                "shapes-1.2-0c5a7f3e-1b2d-4c6e-9a8b-0123456789ab-libshapes.so"
            })
    void withoutOneTheNameMustFitOneLibrary(String name) throws IOException {
        String log = withoutBuildId("/gone/" + name);
        assertResolves(
                log,
                "symbolize -e",
                zip("one.jar", Map.of("linux/libshapes.so", library.path(), "linux/libother.so", other.path())));
        assertResolves(log, "symbolize --debug-dir", folder);
        Path jar = forTwoMachines("two.jar");
        assertThat(Commands.run(log, "symbolize -e", jar).err()).contains("several libraries");
        assertResolves(log, "symbolize -e", jar + "!lib/x86_64/libshapes.so");
        assertThat(Commands.run(withoutBuildId("/gone/libshapes2.so"), "symbolize --debug-dir", folder)
                        .out())
                .doesNotContain("shapes.cc");
    }

    @Test
    void aJvmThatCrashedInADeletedCopyIsReadFromTheJar() throws IOException {
        Path jar = zip(
                "app.jar",
                Map.of(
                        "linux/libcrash.so",
                        Fixture.compile("gcc -g -O2 -shared -fPIC testdata/jni/crash.c")
                                .path()));
        Path report = folder.resolve("hs_err.log");
        Tools.attempt(
                Map.of(),
                "",
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-CreateCoredumpOnCrash",
                        "-XX:ErrorFile=" + report,
                        "testdata/jni/Unpacking.java",
                        jar.toString()));
        for (String command : List.of("symbolize -e", "symbolize --debug-dir")) {
            assertThat(Commands.run("", command, jar, report).out())
                    .containsPattern("Java_Unpacking_read at \\S*crash.c:3");
        }
    }

    @Test
    void badInputIsRefusedWithTheCause() throws IOException {
        Path apk = forTwoMachines("app.apk");
        assertRefused(apk.toString(), "ARCHIVE!MEMBER");
        assertRefused(apk + "!lib/none.so", "No such file");
        assertRefused(apk + "!libshapes.so", "several members");
        assertRefused(other.path() + "!lib.so", "not a sound zip file");
        byte[] bytes = Files.readAllBytes(apk);
        bytes[2000]++;
        assertRefused(Files.write(folder.resolve("bad.apk"), bytes) + "!lib/arm/libshapes.so", "CRC");
        assertThat(Commands.run("", "symbolize -e", Files.write(folder.resolve("cut.jar"), Arrays.copyOf(bytes, 100)))
                        .err())
                .contains("cut.jar", "not a sound zip file");
    }

    private void assertRefused(String path, String cause) {
        assertThatIOException().isThrownBy(() -> symbolizer.open(Path.of(path))).withMessageContainingAll(path, cause);
    }
}
