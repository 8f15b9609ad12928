package org.dwarfline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Expected output comes from llvm-symbolizer 19. */
class LlvmSymbolizerTest {
    private static final String ORACLE = "llvm-symbolizer --no-debuginfod ";

    private static void assertSameAsLlvm(String input, String flags, Object... further) {
        Tools.Result result = Commands.run(input, "llvm-symbolizer " + flags, further);
        assertThat(result.out()).isEqualTo(Tools.feed(input, ORACLE + flags, further));
        assertThat(result.status()).isZero();
    }

    /** Short names are DWARF's own, where LLVM would otherwise put a symbol's in the outermost frame. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "g++ -gdwarf-2 -gstrict-dwarf -O2",
                "g++ -gdwarf-3 -O2",
                "g++ -gdwarf-4 -O0",
                "g++ -gdwarf-4 -O2 -fdebug-types-section",
                "g++ -gdwarf-5 -O2 -fdebug-types-section",
                "g++ -gdwarf-5 -O3 -fuse-ld=gold",
                "g++ -gdwarf-4 -gdwarf64 -O2",
                "g++ -gdwarf-5 -gdwarf64 -O2",
                "g++ -g -gz -O2",
                "g++ -g -O2 -flto",
                "g++ -g -gz -O2 -m32 -nostdlib -fno-pic -static -e main",
                "clang++ -gdwarf-2 -O2",
                "clang++ -gdwarf-4 -O2 -fdebug-info-for-profiling",
                "clang++ -gdwarf-5 -gdwarf64 -O2 -fuse-ld=lld",
                "clang++ -g -O2 -flto -fuse-ld=lld",
                "clang++ -g -O2 -flto=thin -fuse-ld=lld",
                "clang++ -g -O2 -ffunction-sections -fbasic-block-sections=all",
                "clang++ -g -gz -O2 --target=powerpc64-linux-gnu -mabi=elfv2 -nostdlib -static -fuse-ld=lld -e main",
                "clang++ -gdwarf-4 -O2 --target=aarch64_be-linux-gnu -nostdlib -static -fuse-ld=lld -e main",
                "clang++ -g -O2 --target=riscv32-linux-gnu -nostdlib -static -fuse-ld=lld -e main"
            })
    void everyFrameAgreesForManyCompilers(String compiler) throws IOException {
        Fixture fixture = Fixture.mixed(compiler);
        long[] addresses = fixture.symbols().stream()
                .filter(symbol -> symbol.name().matches("main.*|_Z.*"))
                .flatMapToLong(Fixture.Span::addresses)
                .toArray();
        String input = Fixture.asInput(addresses);
        String flags = "--output-style=GNU --verbose --functions=short --obj";
        assertThat(addresses).hasSizeGreaterThan(100);
        // LLVM does not read a declaration file that gcc stores as an implicit constant.
        String declarationFile = "  Function start filename.*\n";
        assertThat(Commands.run(input, "llvm-symbolizer " + flags, fixture.path())
                        .out()
                        .replaceAll(declarationFile, ""))
                .isEqualTo(Tools.feed(input, ORACLE + flags, fixture.path()).replaceAll(declarationFile, ""));

        List<String> innermost = Tools.feed(input, ORACLE + "--functions=none --no-inlines --obj", fixture.path())
                .lines()
                .filter(line -> !line.isEmpty())
                .toList();
        try (Symbolizer pure = Symbolizer.builder().pureJava().build()) {
            Binary binary = pure.open(fixture.path());
            for (int i = 0; i < addresses.length; i++) {
                assertThat(Chains.inFull(binary.locate(addresses[i]).orElse(null)))
                        .isEqualTo(innermost.get(i));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "--no-demangle",
                "--no-inlines",
                "--no-inlines --inlines",
                "--inlining=false",
                "--inlining -demangle=false",
                "--functions=none",
                "--functions=short",
                "--functions=short --no-inlines",
                "--functions",
                "-f=none -p",
                "--verbose",
                "--verbose --no-inlines",
                "-a",
                "-a -p -s",
                "-apCi",
                "--output-style=GNU",
                "--output-style=GNU --no-inlines",
                "--output-style=GNU -a -p",
                "--output-style=JSON",
                "--output-style=JSON -p -s",
                "--output-style=JSON --no-inlines --no-demangle",
                "--default-arch=x86_64 --relative-address"
            })
    void flagsGiveLlvmsBytes(String flags) {
        Fixture fixture = Fixture.mixed("clang++ -gdwarf-4 -O2 -fdebug-info-for-profiling");
        String input = Fixture.asInput(
                fixture.symbol("_ZN8geometry5otherEi").addresses().toArray());
        assertSameAsLlvm(input + "0\n", flags + " --obj", fixture.path());
    }

    @ParameterizedTest
    @ValueSource(strings = {"--output-style=LLVM", "--output-style=JSON", "--output-style=JSON -p"})
    void addressesMayBeArguments(String flags) {
        long address = Fixture.demo().symbol("restart").start();
        assertSameAsLlvm("", flags + " -e", Fixture.demo().path(), address, "0x" + Long.toHexString(address));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--output-style=LLVM", "--output-style=GNU", "--output-style=JSON"})
    void requestsMayNameTheirFiles(String flags, @TempDir Path folder) throws IOException {
        Fixture demo = Fixture.demo();
        Path spaced = Files.copy(demo.path(), folder.resolve("my \u00e9 app"));
        String input = """
                CODE "%1$s" 0x%3$x
                %2$s %3$d
                nowhere 0x10
                CODE '%1$s' 0x%3$x
                %2$s junk

                %2$s
                DATA %2$s 0
                """.formatted(spaced, demo.path(), demo.symbol("restart").start());
        assertSameAsLlvm(input, flags);
    }

    @Test
    void everyBadRequestGetsAnAnswerAndTheRunGoesOn() {
        Fixture demo = Fixture.demo();
        String input = "\nCODE\nlonely\n\"open 1\n" + demo.path() + " "
                + demo.symbol("restart").start() + "\n";
        Tools.Result result = Commands.run(input, "llvm-symbolizer --no-inlines");
        assertThat(result.out()).isEqualTo("??\n??:0:0\n\n".repeat(4) + "restart\n/src/demo.c:2:11\n\n");
        assertThat(result.err()).hasLineCount(4);
    }
}
