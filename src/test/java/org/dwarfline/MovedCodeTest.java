package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.model.Address;
import org.dwarfline.model.LineMatch;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files whose addresses are not those of their DWARF. */
class MovedCodeTest {
    private static final String FIRST_BYTE = "leaf main.c:4 < work main.c:8";

    @TempDir
    Path folder;

    private static long addressOf(Fixture fixture, String flags, String symbol) {
        return Long.parseLong(
                Tools.run("nm " + flags, fixture.path()).replaceFirst("(?s).*?(\\w+) \\w " + symbol + "\n.*", "$1"),
                16);
    }

    @Test
    void aModulesAddressesAreThoseThatNmShows() throws IOException {
        Fixture fixture = Fixture.ofCase("module-text-address");
        long first = addressOf(fixture, "", "first");
        long second = addressOf(fixture, "", "second");
        try (Symbolizer symbolizer = Symbolizer.create();
                Symbolizer pureJava = Symbolizer.builder().pureJava().build()) {
            Path index = symbolizer
                    .open(fixture.path())
                    .saveIndex(folder.resolve("index"))
                    .path();
            for (Binary binary :
                    List.of(symbolizer.open(fixture.path()), pureJava.open(fixture.path()), symbolizer.open(index))) {
                assertThat(Chains.of(binary.resolve(first))).isEqualTo("first m.c:3");
                assertThat(binary.resolve(second + 1).frames().getFirst().startAddress())
                        .isEqualTo(second);
                assertThat(binary.locate(second).orElseThrow().line()).isEqualTo(4);
                assertThat(Chains.of(binary.resolve(".text", 0))).isEqualTo("inl m.c:2");
                assertThat(Chains.of(binary.resolve(
                                binary.symbolsNamed("third").getFirst().start())))
                        .isEqualTo("third m.c:9");
            }
        }
    }

    @Test
    void aPrelinkedLibraryKeepsItsOwnAddresses() throws IOException {
        Fixture fixture = Fixture.ofCase("prelinked-debug-file");
        long work = addressOf(fixture, "-D", "work");
        long sink = addressOf(fixture, "-D", "sink");
        try (Symbolizer symbolizer = Symbolizer.create()) {
            Binary library = symbolizer.open(fixture.path());
            assertThat(library.addressesOf("main.c", 4).copies())
                    .map(LineMatch.Copy::address)
                    .contains(Address.of(work));
            for (Binary binary : List.of(
                    library,
                    symbolizer.open(library.saveIndex(folder.resolve("index")).path()))) {
                assertThat(Chains.of(binary.resolve(work))).isEqualTo(FIRST_BYTE);
                assertThat(binary.resolve(work).frames().getLast().startAddress())
                        .isEqualTo(work);
                assertThat(binary.locate(work).orElseThrow().line()).isEqualTo(4);
                assertThat(binary.symbolsNamed("work").getFirst().start()).isEqualTo(Address.of(work));
                assertThat(binary.variableAt(sink + 1).orElseThrow().start()).isEqualTo(sink);
                assertThat(binary.loadedRange().start()).isEqualTo(0x3000000);
                assertThat(binary.resolve(work - 0x3000000).frames()).isEmpty();
            }
        }
    }

    /** As in the prelinked case, one source is linked at two bases. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "--add-section .gnu_debugdata=symbols.xz",
                "--add-gnu-debuglink=symbols",
                "--add-section .gnu_debugdata=symbols.xz --add-gnu-debuglink=dwarf"
            })
    void symbolsFollowAPrelinkedLibrary(String additions) throws IOException {
        String script = """
            link="gcc -g -shared -fPIC -Wl,--build-id=0xabcdef03 $PWD/testdata/names/exports.c"
            cd "$0"
            $link -o unmoved
            $link -Wl,-Ttext-segment=0x3000000 -o moved
            objcopy --only-keep-debug unmoved dwarf
            objcopy --strip-debug dwarf symbols
            objcopy --strip-all --keep-section='.debug_*' dwarf
            xz -k symbols
            objcopy --strip-all $1 moved binary
            """;
        Tools.run("sh -ec", script, folder, additions);
        Fixture.Span hidden = new Fixture(folder.resolve("moved")).symbol("after_leaf");
        try (Symbolizer symbolizer = Symbolizer.create()) {
            Binary binary = symbolizer.open(folder.resolve("binary"));
            assertThat(Chains.in(binary, hidden)).isNotEmpty().allMatch(chain -> chain.startsWith("after_leaf"));
            assertThat(binary.symbolsNamed("after_leaf"))
                    .map(range -> range.start().value())
                    .containsExactly(hidden.start());
        }
    }

    @Test
    void oneStoredIndexServesABuildAtAnyBase() throws IOException {
        Fixture moved = Fixture.ofCase("prelinked-debug-file");
        List<Path> files = List.of(moved.path(), moved.path().resolveSibling("binary.debug"));
        for (Path indexed : files) {
            Path store = Files.createTempDirectory(folder, "store");
            try (Symbolizer writer = Symbolizer.create();
                    Symbolizer reader =
                            Symbolizer.builder().debugDirectory(store).build()) {
                writer.open(indexed).storeIndex(store);
                long work = addressOf(moved, "-D", "work");
                assertThat(reader.open(files.get(0)).isIndexed()).isTrue();
                assertThat(Chains.of(reader.open(files.get(0)).resolve(work))).isEqualTo(FIRST_BYTE);
                assertThat(Chains.of(reader.open(files.get(1)).resolve(work - 0x3000000)))
                        .isEqualTo(FIRST_BYTE);
            }
        }
    }
}
