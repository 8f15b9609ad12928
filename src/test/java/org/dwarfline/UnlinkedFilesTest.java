package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.dwarfline.model.Miss;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Objects, kernel modules and GPU code, where every section starts at 0. */
class UnlinkedFilesTest {
    private static final String OTHER = "_ZN8geometry5otherEi";

    private final Symbolizer symbolizer = Symbolizer.create();
    private final Symbolizer pureJava = Symbolizer.builder().pureJava().build();

    @TempDir
    Path folder;

    private static List<String> chains(Binary binary, Fixture fixture, String section) {
        return LongStream.range(0, fixture.section(section).span().size())
                .mapToObj(offset -> Chains.of(binary.resolve(section, offset)))
                .distinct()
                .toList();
    }

    @Test
    void sectionsOfAModuleAreNotMixed() throws IOException {
        Fixture fixture = Fixture.ofCase("relocatable-module");
        for (Symbolizer each : List.of(symbolizer, pureJava)) {
            Binary binary = each.open(fixture.path());
            assertThat(Chains.of(binary.resolve(".text", 0))).contains("first a.c:");
            assertThat(Chains.of(binary.resolve(fixture.symbol("second").start())))
                    .contains("second b.c:");
            assertThat(chains(binary, fixture, ".init.text")).allMatch(chain -> chain.contains("setup a.c:"));
            assertThat(binary.resolve(".text", fixture.section(".text").span().size())
                            .frames())
                    .isEmpty();
            assertThat(binary.locate(".init.text", 0))
                    .contains(binary.resolve(".init.text", 0).location());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "g++",
                "g++ -m32",
                "g++ -gdwarf-4 -fdebug-types-section",
                "g++ -fdebug-types-section -gz",
                "clang++ -gsplit-dwarf",
                "clang++ --target=aarch64-linux-gnu",
                "clang++ --target=armv7-linux-gnueabihf",
                "clang++ --target=thumbv7m-none-eabi -gdwarf-4",
                "clang++ --target=riscv64-linux-gnu",
                "clang++ --target=riscv32-linux-gnu -gdwarf-4",
                "clang++ --target=powerpc64le-linux-gnu",
                "clang++ --target=s390x-linux-gnu"
            })
    void anObjectAnswersAsLlvmDoesOnceItIsLinked(String compiler) throws IOException {
        Fixture object =
                Fixture.compile(compiler + " -g -O2 -fno-exceptions -ffunction-sections -c testdata/mixed/other.cc");
        Fixture linked = new Fixture(folder.resolve("linked"));
        Tools.run(
                "ld.lld --no-relax --unresolved-symbols=ignore-all --noinhibit-exec -e",
                OTHER,
                object.path(),
                "-o",
                linked.path());
        Fixture.Span code = linked.symbol(OTHER);
        List<String> expected = List.of(Tools.feed(
                        Fixture.asInput(code.addresses().toArray()),
                        "llvm-symbolizer --functions=none -e",
                        linked.path())
                .split("\n\n"));
        assertThat(expected).anyMatch(answer -> answer.contains("shapes.h"));
        for (int offset = 0; offset < code.size(); offset++) {
            List<String> lines = expected.get(offset).lines().toList();
            assertThat(symbolizer
                            .open(object.path())
                            .resolve(".text." + OTHER, offset)
                            .frames())
                    .map(frame -> Chains.inFull(frame.location()))
                    .isEqualTo(lines);
            assertThat(pureJava.open(object.path())
                            .locate(".text." + OTHER, offset)
                            .map(Chains::inFull))
                    .contains(lines.get(0));
        }
        assertThat(symbolizer.open(object.path()).resolve(0).miss().reason()).isEqualTo(Miss.Reason.SECTION_NEEDED);
    }

    @Test
    void anUnknownRelocationIsAnError() throws IOException {
        Fixture fixture = Fixture.ofCase("relocatable-module");
        byte[] image = fixture.bytes();
        image[(int) fixture.section(".rela.debug_line").offset() + 8] = 99;
        assertThatIOException()
                .isThrownBy(() -> symbolizer.open("module", ByteBuffer.wrap(image)))
                .withMessageContaining("relocation type 99 of x86_64");
    }

    @Test
    void amdCodeObjects() throws IOException {
        Fixture fixture = Fixture.compile(
                "clang --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -g -O2 testdata/gpu/kernel.cl");
        Binary binary = symbolizer.open("kernel", ByteBuffer.wrap(fixture.bytes()));
        assertThat(Chains.in(binary, fixture.symbol("scale"))).contains("twice kernel.cl:2 < scale kernel.cl:6");
        assertThat(Chains.in(pureJava.open(fixture.path()), fixture.symbol("scale")))
                .contains("scale kernel.cl:2");
    }

    @Test
    void intelZebin() throws IOException {
        Tools.run(
                "ocloc compile -q -file testdata/gpu/kernel.cl -device tgllp --format zebin -options -g -output_no_suffix -output kernel -out_dir",
                folder);
        Fixture fixture = new Fixture(folder.resolve("kernel"));
        assertThat(chains(symbolizer.open("kernel", ByteBuffer.wrap(fixture.bytes())), fixture, ".text.scale"))
                .anyMatch(chain -> chain.matches("twice \\S+:2 < scale \\S+:6"));
        assertThat(chains(pureJava.open(fixture.path()), fixture, ".text.scale"))
                .anyMatch(chain -> chain.matches("scale \\S+:2"));
    }

    static boolean hasNvcc() {
        return Tools.attempt(Map.of(), "", Tools.words("sh -c", "command -v nvcc"))
                        .status()
                == 0;
    }

    @ParameterizedTest
    @ValueSource(strings = {"-lineinfo", "-G"})
    @EnabledIf(value = "hasNvcc", disabledReason = "NVIDIA's nvcc is not installed")
    void nvidiaCubins(String flag) throws IOException {
        Fixture fixture = Fixture.compile("nvcc -cubin " + flag + " testdata/gpu/kernel.cu");
        for (Symbolizer each : List.of(symbolizer, pureJava)) {
            Binary binary = each.open(fixture.path());
            assertThat(chains(binary, fixture, ".text._Z5scalePi"))
                    .anyMatch(chain -> chain.contains("kernel.cu:2"))
                    .allMatch(chain -> chain.matches("(.*twice.* < )?\\S*scale.* kernel.cu:[1-7]"));
            assertThat(chains(binary, fixture, ".text._Z5clearPi"))
                    .allMatch(chain -> chain.matches("\\S*clear.* kernel.cu:(9|10|11)"));
        }
    }

    @ParameterizedTest
    @CsvSource({"03022307, SPIR-V", "0061736d, WebAssembly", "4d6963726f736f6674, PDB", "cafebabe0000003d, Java class"})
    void otherFormatsAreRefusedByName(String start, String name) {
        ByteBuffer image = ByteBuffer.wrap(HexFormat.of().parseHex(start));
        assertThatIOException().isThrownBy(() -> symbolizer.open("file", image)).withMessageContaining(name);
    }

    @Test
    void compactRelocationsAreAnError() {
        Fixture fixture = Fixture.compile("clang -g -Wa,--crel,--allow-experimental-crel -c testdata/demo/demo.c");
        assertThatIOException()
                .isThrownBy(() -> symbolizer.open(fixture.path()))
                .withMessageContaining("CREL");
    }
}
