package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dwarfline.model.Variable;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Names from where a stripped file keeps them, against the symbols of the same file before stripping. */
class SymbolSourcesTest {
    private static final String SOURCE = "testdata/names/exports.c";
    private static final List<String> EXPORTED = List.of("leaf", "caller", "last");
    private static final List<String> HIDDEN = List.of("after_leaf", "after_caller");

    @TempDir
    Path folder;

    private final Symbolizer symbolizer = Symbolizer.builder().build();

    @AfterEach
    void close() {
        symbolizer.close();
    }

    private void assertNames(Path file, Fixture.Span span, String expected) throws IOException {
        assertThat(Chains.in(symbolizer.open(file), span))
                .as(span.name())
                .isNotEmpty()
                .allMatch(chain -> chain.split(" ", -1)[0].equals(expected));
    }

    @ParameterizedTest
    @CsvSource({
        "x86_64-linux-gnu, gnu",
        "x86_64-linux-gnu, sysv",
        "thumbv7-linux-gnueabi, gnu",
        "s390x-linux-gnu, gnu",
        "mips-linux-gnu, sysv"
    })
    void dynamicSymbolsNeedNoSectionHeaders(String target, String hash) throws IOException {
        Fixture whole =
                Fixture.compile("clang -O0 -shared -fPIC -nostdlib -fuse-ld=lld --target=%s -Wl,--hash-style=%s %s"
                        .formatted(target, hash, SOURCE));
        Path bare = folder.resolve("bare");
        Tools.run("llvm-objcopy --strip-sections", whole.path(), bare);
        for (String name : Stream.concat(EXPORTED.stream(), HIDDEN.stream()).toList()) {
            Fixture.Span symbol = whole.symbol(name);
            assertNames(
                    bare,
                    new Fixture.Span(name, symbol.start() & ~1, symbol.size()),
                    EXPORTED.contains(name) ? name : "");
        }
        Binary binary = symbolizer.open(bare);
        assertThat(binary.variableAt(
                        binary.symbolsNamed("counter").getFirst().start().value() + 3))
                .map(Variable::name)
                .contains("counter");
    }

    @ParameterizedTest
    @CsvSource({"x86_64, -O0", "i686, -O0", "aarch64, -O0", "x86_64, -Os", "i686, -Os", "aarch64, -O2", "armv7, -O2"})
    void aPeFileNamesItsExportsAndNoMore(String machine, String level) throws IOException {
        Path object = folder.resolve("exports.o");
        Path whole = folder.resolve("whole.dll");
        Path bare = folder.resolve("bare.dll");
        Tools.run("clang -c " + level + " -gdwarf --target=" + machine + "-w64-mingw32 -o", object, SOURCE);
        Tools.run("lld-link -lldmingw /dll /noentry /debug:dwarf", object, "/out:" + whole);
        Tools.run("llvm-strip -o", bare, whole);
        Matcher function = Pattern.compile(
                        "low_pc\\s+\\(0x(\\w+)\\)\\s+DW_AT_high_pc\\s+\\(0x(\\w+)\\)\\s+DW_AT_frame_base.*\\s+(?:DW_AT_\\w*call.*\\s+)?DW_AT_name\\s+\\(\"(\\w+)")
                .matcher(Tools.run("llvm-dwarfdump", whole));
        List<String> seen = new ArrayList<>();
        while (function.find()) {
            long start = Long.parseLong(function.group(1), 16) & (machine.equals("armv7") ? ~1 : ~0);
            String name = function.group(3);
            seen.add(name);
            assertNames(
                    bare,
                    new Fixture.Span(
                            name, start, Long.parseLong(function.group(2), 16) - Long.parseLong(function.group(1), 16)),
                    EXPORTED.contains(name) ? name : "");
        }
        assertThat(seen).containsAll(EXPORTED).containsAll(HIDDEN);
    }

    /** With no DWARF, only the symbols can name the code, and {@code nm --synthetic} says where that is. */
    @ParameterizedTest
    @ValueSource(strings = {"debug file", "MiniDebugInfo", "no sections", "object"})
    void powerPcsDescriptorsLeadToTheCode(String packaging) throws IOException {
        Tools.run("clang -c -O0 -fPIC --target=powerpc64-linux-gnu -mabi=elfv1 -o", folder.resolve("object"), SOURCE);
        String script =
                "cd \"$0\" && powerpc64-linux-gnu-ld -shared object -o whole && alias copy=powerpc64-linux-gnu-objcopy\n"
                        + "copy --only-keep-debug whole debug && "
                        + switch (packaging) {
                            case "debug file" -> "copy --strip-all --add-gnu-debuglink=debug whole binary";
                            case "MiniDebugInfo" ->
                                "xz debug && copy --strip-all --add-section .gnu_debugdata=debug.xz whole binary";
                            case "no sections" -> "llvm-objcopy --strip-sections whole binary";
                            default -> "cp object whole && cp object binary";
                        };
        Tools.run("sh -c", script, folder);
        String listing = Tools.run("powerpc64-linux-gnu-nm --synthetic", folder.resolve("whole"));
        for (String name : packaging.equals("no sections") ? EXPORTED : List.of("leaf", "after_leaf", "after_caller")) {
            long start = Long.parseLong(listing.replaceFirst("(?s).*?(\\w+) [tT] \\." + name + "\n.*", "$1"), 16);
            assertNames(folder.resolve("binary"), new Fixture.Span(name, start, 24), name);
        }
    }

    @Test
    void aLabelThatDynsymRepeatsKeepsItsReach() throws IOException {
        Fixture stripped = Fixture.ofCase("sizeless-export");
        assertNames(stripped.path(), new Fixture.Span("f", stripped.symbol("f").start(), 4), "f");
    }

    /** MiniDebugInfo lists only what .dynsym does not. */
    @Test
    void anExportedLabelReachesToTheNextSymbolOfMiniDebugInfo() throws IOException {
        Files.writeString(
                folder.resolve("a.s"),
                ".globl f\n.type f,@function\nf: nop; nop; ret\n.type g,@function\ng: nop; ret\n");
        Tools.run(
                "sh -c",
                "cd \"$0\" && gcc -shared -nostdlib a.s -o whole && objcopy --only-keep-debug whole mini && objcopy -S -K g mini && xz mini"
                        + " && objcopy -S whole bare && objcopy --add-section .gnu_debugdata=mini.xz bare binary",
                folder);
        long start = new Fixture(folder.resolve("whole")).symbol("f").start();
        assertNames(folder.resolve("binary"), new Fixture.Span("f", start, 3), "f");
        assertNames(folder.resolve("binary"), new Fixture.Span("g", start + 3, 2), "g");
        assertNames(folder.resolve("bare"), new Fixture.Span("unknown", start + 1, 4), "");
    }
}
