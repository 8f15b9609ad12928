package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.SameAnswers;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are compressed whole. */
class CompressedFilesTest {
    private final Fixture whole = Fixture.mixed("g++ -g -O2");

    @TempDir
    Path folder;

    private Path packed(String compressor, Path file, String name) {
        Tools.run("sh -c", compressor + " <\"$0\" >\"$1\"", file, folder.resolve(name));
        return folder.resolve(name);
    }

    private static void assertRefused(Path file, String cause) {
        try (Symbolizer symbolizer = Symbolizer.create()) {
            assertThatIOException()
                    .isThrownBy(() -> symbolizer.open(file))
                    .withMessageContainingAll(file.toString(), cause);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"xz", "xz --check=crc32 --x86 --lzma2=dict=1MiB", "zstd", "pzstd -q", "gzip"})
    void aBinaryGivesTheSameAnswers(String compressor) throws IOException {
        SameAnswers.as(whole, packed(compressor, whole.path(), "app"), Symbolizer.builder());
    }

    @Test
    void soDoesALargeOneAndADebugFile() throws IOException {
        Fixture large = Fixture.mixed("g++ -g -O2 testdata/mixed/padding.S");
        SameAnswers.as(large, packed("zstd -1", large.path(), "large"), Symbolizer.builder());

        Path debugFile = folder.resolve("app.debug");
        Tools.run("objcopy --only-keep-debug", whole.path(), debugFile);
        Tools.run("objcopy --strip-all --add-gnu-debuglink", debugFile, whole.path(), folder.resolve("app"));
        Files.move(packed("xz", debugFile, "packed"), debugFile, StandardCopyOption.REPLACE_EXISTING);
        SameAnswers.as(whole, folder.resolve("app"), Symbolizer.builder());
    }

    @ParameterizedTest
    @CsvSource({"xz, xz", "zstd, zst", "gzip, gz"})
    void aKernelModuleIsFoundByItsName(String compressor, String suffix) {
        Fixture module = Fixture.compile("gcc -g -O2 -c testdata/cases/prelinked-debug-file/main.c");
        packed(compressor, module.path(), "demo.ko." + suffix);
        String oops = "[    1.000000]  work+0x4/0x%x [demo]\n"
                .formatted(module.symbol("work").size());
        assertThat(Commands.run(oops, "symbolize --debug-dir", folder).out())
                .containsSubsequence("leaf at ", "main.c:4", "work at ", "main.c:8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"xz", "zstd", "gzip"})
    void badOnesAreRefusedWithTheCause(String compressor) throws IOException {
        Path sound = packed(compressor, whole.path(), "sound");
        byte[] bytes = Files.readAllBytes(sound);
        assertRefused(Files.write(folder.resolve("cut"), Arrays.copyOf(bytes, bytes.length - 5)), compressor + ": ");
        assertRefused(packed(compressor, sound, "twice"), "compressed twice");
        assertRefused(packed(compressor, Path.of("testdata/mixed/other.cc"), "text"), "not recognized");
    }

    @Test
    void oneThatUnpacksPastTheLimitIsRefused() {
        assertRefused(
                packed("{ (head -c 64; head -c 40M /dev/zero) | zstd; }", whole.path(), "bomb"),
                "past the limit of 1032 times");
    }
}
