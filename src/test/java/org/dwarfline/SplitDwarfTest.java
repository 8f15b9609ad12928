package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dwarfline.model.Account;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.SameAnswers;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SplitDwarfTest {
    private static final Path SOURCES = Path.of("testdata/mixed").toAbsolutePath();

    @TempDir
    Path folder;

    /** Compiles in obj/, as recursive make does, and links into bin/. */
    private Fixture build(String name, String compiler) throws IOException {
        Path root = Files.createDirectories(folder.resolve(name));
        Tools.run(
                "sh -c",
                "cd %s && mkdir obj bin && cd obj && %2$s -fno-exceptions -c %3$s/shapes.cc %3$s/other.cc && %2$s shapes.o other.o -o ../bin/app"
                        .formatted(root, compiler, SOURCES));
        return new Fixture(root.resolve("bin/app"));
    }

    @ParameterizedTest
    @CsvSource({
        "g++ -gdwarf-4 -O2, dwp",
        "g++ -gdwarf-4 -O2 -fdebug-types-section, llvm-dwp",
        "g++ -gdwarf-5 -O2,",
        "g++ -gdwarf-5 -O2 -fdebug-types-section -gz,",
        "clang++ -gdwarf-4 -O2, llvm-dwp",
        "clang++ -gdwarf-5 -O2, llvm-dwp",
        "clang++ -gdwarf-5 -O2 -gdwarf64,",
        "clang++ -gdwarf-5 -O2 -fdebug-types-section -fsplit-dwarf-inlining, llvm-dwp"
    })
    void answersAsTheWholeBuildInPlaceMovedAndPacked(String compiler, String packer) throws IOException {
        Fixture whole = build("whole", compiler);
        SameAnswers.as(whole, build("split", compiler + " -gsplit-dwarf").path(), Symbolizer.builder());

        Path moved = Files.move(folder.resolve("split"), folder.resolve("moved"));
        SameAnswers.as(whole, moved.resolve("bin/app"), Symbolizer.builder());

        if (packer != null) {
            Path alone = Files.move(moved.resolve("bin/app"), folder.resolve("app"));
            Tools.run(packer + " -o", alone + ".dwp", moved.resolve("obj/shapes.dwo"), moved.resolve("obj/other.dwo"));
            Tools.run(packer + " -o", folder.resolve("stale"), moved.resolve("obj/shapes.dwo"));
            Tools.run("rm -r", moved);
            SameAnswers.as(whole, alone, Symbolizer.builder().dwp(folder.resolve("stale")));
            SameAnswers.as(whole, alone, Symbolizer.builder());
            Path renamed = Files.move(Path.of(alone + ".dwp"), folder.resolve("package"));
            SameAnswers.as(whole, alone, Symbolizer.builder().dwp(renamed));
        }
    }

    @Test
    void aStaleUnitIsRefusedAndCostsOnlyItsFunctions() throws IOException {
        Fixture fixture = build("now", "g++ -g -O2 -gsplit-dwarf");
        long address = fixture.symbol("_ZN8geometry5otherEi").start();
        Resolution sound = Symbolizer.create().open(fixture.path()).resolve(address);
        build("stale", "g++ -g -O0 -gsplit-dwarf");
        Tools.run("mv", folder.resolve("stale/obj/other.dwo"), folder.resolve("now/obj"));

        Binary binary = Symbolizer.create().open(fixture.path());
        Resolution answer = binary.resolve(address);
        assertThat(answer.location()).isEqualTo(sound.location());
        assertThat(answer.frames().get(0).function()).isEqualTo("geometry::other(int)");
        assertThat(answer.miss().reason()).isEqualTo(Miss.Reason.BUILD_ID_DIFFERS);
        assertThat(answer.miss().detail()).contains("other.dwo", "dwo id");
        assertThat(binary.resolve(fixture.symbol("main").start()).miss()).isNull();
        assertThat(binary.account().sourcesOf(Account.Part.SPLIT_DWARF))
                .singleElement()
                .asString()
                .endsWith("shapes.dwo");
        assertThat(binary.account().advice()).singleElement().asString().startsWith("1 of 2 split units are missing");
    }
}
