package org.dwarfline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Json;
import org.dwarfline.testing.Tools;
import org.dwarfline.testing.TwinBuilds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreAndCheckTest {
    private final Fixture a = TwinBuilds.of('a');

    @TempDir
    Path folder;

    @Test
    void aStoreTakesFoldersSkipsWhatItHasAndMendsWhatIsDamaged() throws IOException {
        Path tree = Files.createDirectories(folder.resolve("tree/lib")).getParent();
        Path store = folder.resolve("store");
        Files.copy(a.path(), tree.resolve("a"));
        Files.copy(a.path(), tree.resolve("lib/a-again"));
        Files.copy(TwinBuilds.of('b').path(), tree.resolve("lib/b"));
        Files.copy(TwinBuilds.of('c', "-Wl,--build-id=none").path(), tree.resolve("no-id"));
        Files.writeString(tree.resolve("notes.txt"), "not a binary");
        Tools.Result first = Commands.run("", "index --store", store, tree);
        assertThat(first.err())
                .contains("no-id: passed over", "2 stored, 1 already in the store, 2 passed over, 0 failed");
        assertThat(first.status()).isZero();

        Path index = Path.of(first.out().lines().findFirst().orElseThrow());
        byte[] sound = Files.readAllBytes(index);
        byte[] damaged = sound.clone();
        damaged[20]++;
        Files.write(index, damaged);
        Files.write(tree.resolve("truncated"), Arrays.copyOf(a.bytes(), 200));
        Tools.Result second = Commands.run("", "index --store", store, tree);
        assertThat(second.err())
                .contains(
                        "truncated: the file is truncated",
                        "1 stored, 2 already in the store, 2 passed over, 1 failed");
        assertThat(second.status()).isEqualTo(1);
        assertThat(index).hasBinaryContent(sound);
    }

    @Test
    void anIndexIsReplacedWholeThroughAProcesssRoot() throws IOException {
        Path index = folder.resolve("index");
        Commands.run("", "index -o", index, a.path());
        byte[] once = Files.readAllBytes(index);
        assertThat(Commands.run("", "index -o", "/proc/self/root" + index, a.path())
                        .status())
                .isZero();
        assertThat(index).hasBinaryContent(once);
    }

    @Test
    void checkFailsWhereThereAreNoLines() {
        Path stripped = folder.resolve("stripped");
        Tools.run("strip -g -o", stripped, a.path());
        Commands.run("", "index -o", folder.resolve("of-symbols"), stripped);
        Commands.run("", "index -o", folder.resolve("whole"), a.path());
        assertThat(Stream.of(a.path(), folder.resolve("whole"), stripped, folder.resolve("of-symbols")))
                .map(file -> Commands.run("", "info --check", file).status())
                .containsExactly(0, 0, 1, 1);
        assertThat(Commands.run("", "info", stripped).status()).isZero();
        assertThat(Json.lines(Commands.run("", "info --format json", stripped).out())
                        .getFirst())
                .containsEntry("/build_id", TwinBuilds.buildId('a'))
                .containsEntry("/has_lines", "false")
                .containsEntry("/attempts/0/part", "dwarf")
                .containsEntry("/attempts/0/refusal", "No such file or directory");
    }

    @Test
    void aBuildIdThatIsNotFoundListsThePlacesTried() {
        Tools.Result result = Commands.run("", "info --build-id abcd --debug-dir", folder);
        assertThat(result.out())
                .contains(folder + "/.build-id/ab/cd.debug: No such file", "/usr/lib/debug/.build-id/ab/cd.debug");
        assertThat(result.status()).isEqualTo(1);
    }
}
