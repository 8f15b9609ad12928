package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs testdata/module, a program that has only {@code requires org.dwarfline}, on the jar that scripts/build left. */
class ModuleIT {
    private static final Path JAR = Path.of("target/dwarfline/lib/dwarfline.jar");
    private static final String NATIVE_MODULES = "com.sun.jna,com.github.luben.zstd_jni";
    private static final String MAIN = "example/example.Example";
    private static final Tools.Result RESOLVED = new Tools.Result(0, "outer main.c\nhidden\n", "");

    @TempDir
    static Path folder;

    private static String path;

    @BeforeAll
    static void compile() throws IOException {
        // What Maven gives a user of the library.
        try (Stream<Path> files = Files.list(Path.of("target/dependency"))) {
            path = files.map(Path::toString)
                    .filter(file -> file.endsWith(".jar") && !file.endsWith("commons-cli.jar"))
                    .collect(Collectors.joining(":", folder.resolve("classes") + ":", ":" + JAR));
        }
        Tools.run(
                "javac testdata/module/module-info.java testdata/module/example/Example.java -d",
                folder.resolve("classes"),
                "-p",
                path);
    }

    /** Asks for a function of a file with zstd sections, and for one that only MiniDebugInfo names. */
    private static Tools.Result run(List<String> java) {
        Fixture zstd = Fixture.ofCase("compressed-zstd");
        Fixture mini = Fixture.ofCase("minidebuginfo");
        List<String> command = new ArrayList<>(java);
        // The hidden function lies between the two exported ones.
        Stream.of(
                        zstd.path(),
                        zstd.symbol("outer").start(),
                        mini.path(),
                        mini.symbol("entry").start() - 1)
                .forEach(word -> command.add(word.toString()));
        return Tools.attempt(Map.of(), "", command);
    }

    @Test
    void itExportsTheApiAndNothingElse() {
        ModuleDescriptor module =
                ModuleFinder.of(JAR).find("org.dwarfline").orElseThrow().descriptor();
        assertThat(module.exports())
                .extracting(ModuleDescriptor.Exports::source)
                .containsExactlyInAnyOrderElementsOf(module.packages().stream()
                        .filter(name -> !name.matches("org\\.dwarfline\\.(internal|cli)(\\..*)?"))
                        .toList());
    }

    @Test
    void itWorksOnTheModulePath() {
        assertThat(run(Tools.words("java --enable-native-access=" + NATIVE_MODULES, "-p", path, "-m", MAIN)))
                .isEqualTo(RESOLVED);
    }

    @Test
    void itWorksInALinkedImage() {
        Path image = folder.resolve("image");
        Tools.run("jlink -J-XX:TieredStopAtLevel=1 --add-modules example -p", path, "--output", image);
        assertThat(run(Tools.words(image + "/bin/java --enable-native-access=" + NATIVE_MODULES, "-m", MAIN)))
                .isEqualTo(RESOLVED);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"-p | -m " + MAIN + " | " + NATIVE_MODULES, "-cp | example.Example | ALL-UNNAMED"})
    void deniedNativeAccessNamesTheOptionThatCuresIt(String pathOption, String main, String modules) {
        String java = "java --illegal-native-access=deny %s %s %s %s";
        String cure = "--enable-native-access=" + modules;
        assertThat(run(Tools.words(java.formatted("", pathOption, path, main))).out())
                .contains("native: native access is denied; start Java with " + cure)
                .contains("zstd: native access is denied; start Java with " + cure);
        assertThat(run(Tools.words(java.formatted(cure, pathOption, path, main))))
                .isEqualTo(RESOLVED);
    }

    @Test
    void aTemporaryFolderThatForbidsExecutionNamesTheOptionsThatCureIt(@TempDir Path noexec) {
        List<String> java = new ArrayList<>(Tools.words(
                "unshare --map-root-user --mount sh -ec",
                "mount -t tmpfs -o noexec tmpfs \"$0\"; XDG_CACHE_HOME=$0 exec java -Djava.io.tmpdir=\"$0\" \"$@\"",
                noexec,
                "--enable-native-access=" + NATIVE_MODULES,
                "-p",
                path,
                "-m",
                MAIN));
        String cure = ".*forbids execution.*-Djna.tmpdir=FOLDER -DZstdTempFolder=FOLDER";
        assertThat(run(java).out()).containsPattern("native: " + cure).containsPattern("zstd: " + cure);
        java.addAll(java.indexOf("-p"), List.of("-Djna.tmpdir=" + folder, "-DZstdTempFolder=" + folder));
        assertThat(run(java)).isEqualTo(RESOLVED);
    }
}
