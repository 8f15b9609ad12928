package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Objects of the machines that Linux or clang targets, each with relocations of its own. */
class MachinesTest {
    private final Symbolizer symbolizer = Symbolizer.create();
    private final Symbolizer pureJava = Symbolizer.builder().pureJava().build();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        symbolizer.close();
        pureJava.close();
    }

    /** The source is testdata/cases/big-endian/main.c. With a section for each function, no offset is right by chance. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "aarch64_be-linux",
                "armeb-linux",
                "avr",
                "avr -gdwarf-4",
                "bpfeb",
                "bpfel",
                "hexagon",
                "i386-elfiamcu",
                "lanai",
                "loongarch32",
                "loongarch64",
                "m68k",
                "mips",
                "mipsel",
                "mips64",
                "mips64el",
                "mips64el-linux-gnuabin32",
                "msp430",
                "powerpc",
                "powerpcle",
                "sparc",
                "sparcv9",
                "ve",
                "x86_64-linux-gnux32"
            })
    void clangsObjects(String target) throws IOException {
        Fixture object = Fixture.compile(
                "clang -w -g -O2 -ffunction-sections -c testdata/cases/big-endian/main.c --target=" + target);
        Binary binary = symbolizer.open(object.path());
        assertThat(binary.architecture()).doesNotStartWith("machine");
        assertThat(chains(binary, object, "outer"))
                .contains("middle main.c:8 < outer main.c:13")
                .allMatch(chain -> chain.matches("(.* < )?outer main.c:(0|1[2-5])"));
        assertThat(chains(binary, object, "main")).allMatch(chain -> chain.matches("main main.c:(0|1[7-9]|20)"));
        assertThat(chains(pureJava.open(object.path()), object, "outer")).contains("outer main.c:8");
    }

    private static List<String> chains(Binary binary, Fixture object, String function) {
        return LongStream.range(0, object.symbol(function).size())
                .mapToObj(offset -> Chains.of(binary.resolve(".text." + function, offset)))
                .distinct()
                .toList();
    }

    @Test
    void loongArchsDistancesArePairsOfRelocations() throws IOException {
        Path source = Files.writeString(folder.resolve("code.s"), "first: nop\n.p2align 4\nsecond: nop\nthird: nop\n");
        Path object = folder.resolve("code.o");
        Tools.run("llvm-mc -g --filetype=obj --triple=loongarch64 -mattr=+relax -o", object, source);
        assertThat(Tools.run("llvm-readelf -r", object)).contains("R_LARCH_ADD16", "R_LARCH_SUB16");
        Binary binary = symbolizer.open(object);
        assertThat(Stream.of("first", "second", "third")
                        .map(name -> Chains.of(binary.resolve(
                                binary.symbolsNamed(name).getFirst().start()))))
                .containsExactly("first code.s:1", "second code.s:3", "third code.s:4");
    }

    /** Machines that only GNU's tools know. The line of each nop is its line in the source. */
    @ParameterizedTest
    @ValueSource(strings = {"alpha", "arc", "hppa", "sh4"})
    void gnusObjects(String machine) throws IOException {
        Path source = Files.writeString(folder.resolve("code.s"), """
                \t.text
                first:\tnop
                \t.section .init.text, "ax"
                \tnop
                second:\tnop
                """);
        Tools.run(machine + "-linux-gnu-as --gdwarf-4 -o", folder.resolve("one.o"), source);
        // The second unit of a module refers to offsets that are not 0.
        Tools.run(
                machine + "-linux-gnu-as --gdwarf-4 -o",
                folder.resolve("other.o"),
                Files.writeString(folder.resolve("other.s"), "\t.text\n\tnop\n"));
        Path module = folder.resolve("module.ko");
        Tools.run(machine + "-linux-gnu-ld -r -o", module, folder.resolve("other.o"), folder.resolve("one.o"));
        for (Binary binary : List.of(symbolizer.open(module), pureJava.open(module))) {
            assertThat(Chains.of(binary.resolve(
                            binary.symbolsNamed("first").getFirst().start())))
                    .isEqualTo("first code.s:2");
            assertThat(Chains.of(binary.resolve(
                            binary.symbolsNamed("second").getFirst().start())))
                    .isEqualTo("second code.s:5");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"x86_64-linux", "i386-linux", "arm-linux", "mips64el-linux", "powerpc64le-linux", "s390x-linux"})
    void threadLocalVariablesAreNoObstacle(String target) throws IOException {
        Path source = Files.writeString(
                folder.resolve("tls.c"),
                "__thread int all;\nstatic __thread int own;\nint next(void) { return all + own++; }\n");
        Tools.run("clang -g -O1 -c --target=" + target, source, "-o", folder.resolve("tls.o"));
        assertThat(Chains.of(symbolizer.open(folder.resolve("tls.o")).resolve(0)))
                .isEqualTo("next tls.c:3");
    }
}
