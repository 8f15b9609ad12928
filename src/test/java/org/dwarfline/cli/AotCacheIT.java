package org.dwarfline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens to the launcher's AOT cache, a command gives the same output. */
class AotCacheIT {
    private static final Tools.Result RESOLVED =
            new Tools.Result(0, "store\n/src/demo.c:2\nreset\n/src/demo.c:6\nrestart\n/src/demo.c:12\n", "");

    @TempDir
    static Path folder;

    private static Path home;

    private final Path cache = home.resolve("lib/aot/cache");

    @BeforeAll
    static void install() {
        home = folder.resolve("my tools");
        Tools.run("cp -r target/dwarfline", home);
        Tools.run("rm -r", home.resolve("lib/aot"));
        version(home);
        Tools.run("cp -a", home, folder.resolve("as installed"));
    }

    /** JUnit would warn of each link that leads out of the folder. */
    @AfterAll
    static void removeLinks() {
        Tools.run("find", folder, "-type", "l", "-delete");
    }

    @BeforeEach
    void restore() {
        Tools.run("rm -rf", home);
        Tools.run("cp -a", folder.resolve("as installed"), home);
    }

    /** Unlike a drop-in, this makes the cache if it has to. */
    private static void version(Path installed, String... wrapper) {
        List<String> command = new ArrayList<>(List.of(wrapper));
        command.addAll(List.of(installed + "/bin/dwarfline", "--version"));
        Tools.Result result = Tools.attempt(Map.of(), "", command);
        assertThat(result.out()).startsWith("dwarfline ");
        assertThat(result.err()).isEmpty();
    }

    /** Checks a look-up's output, and tells whether its classes came from the cache. */
    private static boolean usesCache(Path installed, String javaHome, String options) throws IOException {
        Path log = folder.resolve("classes.log");
        Files.deleteIfExists(log);
        Fixture demo = Fixture.demo();
        Tools.Result result = Tools.attempt(
                Map.of("JAVA_HOME", javaHome, "DWARFLINE_JAVA_OPTS", options + " -Xlog:class+load:file=" + log),
                "0x%x".formatted(demo.symbol("restart").start()),
                Tools.words("env", installed.resolve("drop-in/addr2line"), "-fie", demo.path()));
        assertThat(result).isEqualTo(RESOLVED);
        return Files.readString(log).contains("org.dwarfline.Symbolizer source: shared objects file");
    }

    private static boolean usesCache(Path installed) throws IOException {
        return usesCache(installed, "", "");
    }

    @Test
    void theFirstRunMakesItAndLaterOnesKeepIt() throws IOException {
        FileTime made = Files.getLastModifiedTime(cache);
        assertThat(usesCache(home)).isTrue();
        version(home);
        assertThat(Files.getLastModifiedTime(cache)).isEqualTo(made);
        assertThat(home.resolve("lib/aot/log")).content().doesNotContain("training failed");
    }

    /** Making even one costs a short run tens of milliseconds. */
    @Test
    void aLookUpMakesNoLambdaOrProxy() throws IOException {
        assertThat(usesCache(home)).isTrue();
        assertThat(Files.readAllLines(folder.resolve("classes.log")))
                .filteredOn(line -> !line.contains("source: shared objects file"))
                .noneMatch(line -> line.contains("$$Lambda") || line.contains("$Proxy"));
    }

    @Test
    void aMissingOneIsNotWaitedForByADropIn() throws IOException {
        Files.delete(cache);
        assertThat(usesCache(home)).isFalse();
        assertThat(cache).doesNotExist();
    }

    @Test
    void aMovedFolderGetsANewOne() throws IOException {
        Path moved = Files.move(home, folder.resolve("moved"));
        assertThat(usesCache(moved)).isFalse();
        version(moved);
        assertThat(usesCache(moved)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"dwarfline.jar", "jna.jar"})
    void aChangedJarRulesItOut(String jar) throws IOException {
        Tools.run("jar -uf", home.resolve("lib").resolve(jar), "pom.xml");
        assertThat(usesCache(home)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDamagedOneIsLeftOut(boolean isCutShort) throws IOException {
        cache.toFile().setWritable(true);
        try (RandomAccessFile file = new RandomAccessFile(cache.toFile(), "rw")) {
            if (isCutShort) {
                file.setLength(file.length() / 2);
            } else {
                file.seek(1 << 20);
                file.write(new byte[4 << 20]);
            }
        }
        assertThat(usesCache(home)).isFalse();
    }

    @Test
    void anotherJavaGoesWithoutAndLeavesItAlone() throws IOException {
        Path other = folder.resolve("other-java");
        Tools.run("jlink -J-XX:TieredStopAtLevel=1 --add-modules java.logging,jdk.management --output", other);
        version(home, "env", "JAVA_HOME=" + other);
        assertThat(usesCache(home, other.toString(), "")).isFalse();
        assertThat(usesCache(home)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "-XX:+UseG1GC, true",
        "-XX:+UseSerialGC, true",
        "-XX:+UseZGC, false",
        "-Xmx64m, true",
        "-Xmx40g, false",
        "-XX:MaxRAM=128g -XX:InitialRAMPercentage=0.1, true",
        "-Xshare:off, false",
        "-Xshare:auto, false"
    })
    void otherOptionsUseItIfTheyCan(String options, boolean fits) throws IOException {
        assertThat(usesCache(home, "", options)).isEqualTo(fits);
    }

    @Test
    void aReadOnlyFolderGoesWithout() {
        Tools.run("rm -r", cache.getParent());
        String readOnly = "mount --bind \"$0\" \"$0\"; mount -o remount,bind,ro \"$0\"; exec \"$@\"";
        version(home, "unshare", "--map-root-user", "--mount", "sh", "-ec", readOnly, home.toString());
        assertThat(cache.getParent()).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.8.0_402", "17.0.15", "24"})
    void anOlderJavaIsNamed(String version, @TempDir Path old) throws IOException {
        Tools.run("install -D /bin/false", old.resolve("bin/java"));
        Files.writeString(old.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
        Tools.Result result =
                Tools.attempt(Map.of("JAVA_HOME", old.toString()), "", List.of(home + "/bin/dwarfline", "--version"));
        assertThat(result.status()).isEqualTo(127);
        assertThat(result.err())
                .contains("is Java " + version, "install Java 25")
                .hasLineCount(1);
    }
}
