package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.SameAnswers;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A large, uncompressed .debug_info is read a unit at a time. */
class UnitsOnDiskTest {
    private static final long PADDING = 9 << 20;

    private static Fixture padded(String compiler) {
        return Fixture.mixed(compiler + " testdata/mixed/padding.S");
    }

    @ParameterizedTest
    @CsvSource({
        "g++ -g -O2, true",
        "g++ -gdwarf-4 -O2, true",
        "g++ -g -gdwarf64 -O2, true",
        "g++ -g -O2 -fno-merge-debug-strings, true",
        "clang++ -g -O2, true",
        "g++ -g -O2 -flto, true",
        "clang++ -g -O2 -flto -fuse-ld=lld, true",
        "g++ -g -O2 -DNAME_LENGTH=2000, false",
    })
    void answersAreThoseOfTheSmallFile(String compiler, boolean staysOnDisk) throws IOException {
        Fixture small = Fixture.mixed(compiler);
        SameAnswers.as(small, padded(compiler).path(), Symbolizer.builder());
        try (Symbolizer symbolizer = Symbolizer.create()) {
            Binary large = symbolizer.open(padded(compiler).path());
            large.resolve(small.functionAddresses());
            assertThat(symbolizer.memoryUse().peak() < PADDING).isEqualTo(staysOnDisk);
            Fixture.Span data = small.section(".bss").span();
            for (long address : data.addresses().toArray()) {
                assertThat(large.variableAt(address))
                        .isEqualTo(symbolizer.open(small.path()).variableAt(address));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "-O1, rm FILE, true",
        "-O1, cp NEW SPARE; mv SPARE FILE, true",
        "-O1, touch -d 2001-01-01 FILE, true",
        "-O1 -flto, touch -d 2001-01-01 FILE, true",
        "-O1, cp NEW FILE, false",
        "-O1 -Xlinker --build-id=none, rm FILE, true",
        "-O1 -Xlinker --build-id=none, cp TWIN FILE, false",
        "-O1, touch -r FILE SPARE; cp TWIN FILE; touch -r SPARE FILE, false",
        "-O1, truncate -s 100 FILE, false",
        "-O1, mv FILE SPARE; cp NEW SPARE, false",
        "-O1 -flto, rm FILE, true",
        "-O1 -flto, cp NEW FILE, false",
        "-O1 -flto, mv FILE SPARE; cp NEW SPARE, false",
    })
    void aFileThatChangesLaterGivesTheOldBuildsAnswersOrItsLinesAndAMiss(
            String flags, String change, boolean keepsAll, @TempDir Path folder) throws IOException {
        Fixture old = padded("g++ -g " + flags);
        Path file = Files.copy(old.path(), folder.resolve("file"));
        // Another build, which differs in nothing that a unit starts with.
        byte[] twin = old.bytes();
        Fixture.Section info = old.section(".debug_info");
        twin[
                (int)
                        (flags.contains("none")
                                ? info.offset() + PADDING + 1100
                                : old.section(".note.gnu.build-id").offset() + 16)]++;
        Files.write(folder.resolve("twin"), twin);
        try (Symbolizer symbolizer = Symbolizer.create()) {
            Binary open = symbolizer.open(file);
            for (String command : change.split("; ", -1)) {
                Tools.run(command.replace("FILE", file.toString())
                        .replace("SPARE", folder + "/spare")
                        .replace("TWIN", folder + "/twin")
                        .replace("NEW", padded("g++ -g -O2").path().toString()));
            }
            for (long address : old.symbol("main").addresses().toArray()) {
                Resolution expected = symbolizer.open(old.path()).resolve(address);
                Resolution answer = open.resolve(address);
                if (keepsAll) {
                    assertThat(answer).isEqualTo(expected);
                } else {
                    assertThat(answer.location()).isEqualTo(expected.location());
                    assertThat(answer.frames()).extracting(Frame::function).containsExactly("main");
                    assertThat(answer.miss().detail()).contains("the file changed");
                }
            }
        }
    }

    @Test
    void closingReleasesTheFile(@TempDir Path folder) throws IOException {
        Path file = Files.copy(
                padded("g++ -gdwarf-4 -O2").path(), folder.toRealPath().resolve("file"));
        String descriptors = "ls -l /proc/" + ProcessHandle.current().pid() + "/fd/";
        try (Symbolizer symbolizer = Symbolizer.create();
                Symbolizer pure = Symbolizer.builder().pureJava().build()) {
            pure.open(file);
            assertThat(Tools.run(descriptors)).doesNotContain(file.toString());
            Binary binary = symbolizer.open(file);
            assertThat(Tools.run(descriptors)).contains(file.toString());
            binary.close();
            assertThat(Tools.run(descriptors)).doesNotContain(file.toString());
        }
    }
}
