package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.model.Account;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An index answers as its binary's DWARF does, which other tests hold against LLVM. */
class IndexTest {
    private final Fixture whole = Fixture.mixed("g++ -g -O2 -Wl,--build-id=0xabcdef01");
    private final List<String> warnings = new ArrayList<>();

    @TempDir
    Path folder;

    private Symbolizer symbolizer() {
        return Symbolizer.builder()
                .debugDirectory(folder)
                .warnings(warnings::add)
                .build();
    }

    private Path stripped() {
        Tools.run("objcopy --strip-all", whole.path(), folder.resolve("stripped"));
        return folder.resolve("stripped");
    }

    private void assertAnswersInFull(Binary binary) throws IOException {
        long[] addresses = whole.functionAddresses();
        assertThat(binary.resolve(addresses))
                .isEqualTo(Symbolizer.create().open(whole.path()).resolve(addresses));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "arm-thumb", "assembly-unit", "big-endian", "code-at-zero", "dwz-altlink", "gc-sections-bfd",
                        "go-inlining", "hot-cold-split",
                "icf-folded", "line-tables-only", "line-zero", "minidebuginfo", "nested-namespace",
                        "relocatable-module", "rust-inlining", "split-dwarf-dwp"
            })
    void everyAddressGivesTheSameAnswer(String name) throws IOException {
        Fixture fixture = Fixture.ofCase(name);
        Binary binary = symbolizer().open(fixture.path());
        Binary index =
                symbolizer().open(binary.saveIndex(folder.resolve("index")).path());
        Fixture.Span text = fixture.section(".text").span();
        for (long address = text.start() - 64; address < text.end() + 0x4000; address++) {
            Resolution expected = binary.resolve(address);
            Resolution answer = index.resolve(address);
            if (!answer.equals(expected)
                    || (address % 64 == 0 && !answer.toString().equals(expected.toString()))) {
                assertThat(answer).isEqualTo(expected).hasToString(expected.toString());
            }
            assertThat(index.locate(address)).isEqualTo(binary.locate(address));
            assertThat(index.variableAt(address)).isEqualTo(binary.variableAt(address));
        }
        for (Fixture.Span symbol : fixture.symbols()) {
            assertThat(index.symbolsNamed(symbol.name())).isEqualTo(binary.symbolsNamed(symbol.name()));
        }
        assertThat(index.addressOfFileOffset(0x1000)).isEqualTo(binary.addressOfFileOffset(0x1000));
        assertThat(index.isPositionIndependent()).isEqualTo(binary.isPositionIndependent());
    }

    /** Made from testdata/demo, where gcc 12 put restart at 0x1140 and requests at 0x4014. */
    @Test
    void aVersionOneFileOpensInPureJava() throws IOException {
        Binary index = Symbolizer.builder().pureJava().build().open(Path.of("testdata/index/demo.v1.dwarfline"));
        assertThat(index.resolve(0x1140).frames())
                .map(frame -> frame + " declared at " + frame.declarationLine())
                .containsExactly(
                        "store at /src/demo.c:2:11 declared at 1",
                        "reset at /src/demo.c:6:5 declared at 5",
                        "restart at /src/demo.c:12:5 declared at 11");
        assertThat(index.variableAt(0x4017).map(variable -> variable.name() + " " + variable.declaration()))
                .contains("requests /src/demo.c:9");
        assertThat(index.symbolsNamed("restart").get(0).start().value()).isEqualTo(0x1140);
        assertThat(index.isPositionIndependent()).isTrue();
    }

    /** The release that wrote it knew this machine only by its number. */
    @Test
    void aStoredIndexOfAMachineThatHasSinceBeenNamedIsStillFound(@TempDir Path store) throws IOException {
        Fixture stripped = Fixture.compile(
                "clang --target=loongarch64-linux-gnu -O1 -nostdlib -fuse-ld=lld -Wl,-e,start,--build-id=0x1a2b3c4d testdata/index/loongarch.c");
        Files.copy(
                Path.of("testdata/index/loongarch.v1.dwarfline"),
                Files.createDirectories(store.resolve(".build-id/1a")).resolve("2b3c4d.dwarfline"));
        try (Symbolizer symbolizer = Symbolizer.builder().debugDirectory(store).build()) {
            assertThat(symbolizer
                            .open(stripped.path())
                            .resolve(stripped.symbol("start").start())
                            .frames())
                    .singleElement()
                    .asString()
                    .startsWith("start at /src/loongarch.c:2");
        }
    }

    @Test
    void aStoredIndexIsFoundForItsBuildAlone() throws IOException {
        Path stored = symbolizer().open(whole.path()).storeIndex(folder).path();
        assertAnswersInFull(symbolizer().open(stripped()));
        assertAnswersInFull(symbolizer().openBuildId("abcdef01"));
        assertAnswersInFull(symbolizer().open("image", ByteBuffer.wrap(Files.readAllBytes(stripped()))));
        assertThat(symbolizer().open(whole.path()).account().sourcesOf(Account.Part.INDEX))
                .containsExactly(stored.toString());
        assertThat(symbolizer().open(whole.path()).functionsNamed("main")).hasSize(1);
        assertThatIOException()
                .isThrownBy(() -> symbolizer().open(stored).functionsNamed("main"))
                .withMessageContaining("needs the DWARF");

        Fixture otherMachine =
                Fixture.compile("gcc -m32 -g -nostdlib -static -e main -Wl,--build-id=0xabcdef01 testdata/demo/demo.c");
        assertThat(symbolizer().open(otherMachine.path()).isIndexed()).isFalse();
        symbolizer().open(Fixture.demo().path()).saveIndex(stored);
        assertAnswersInFull(symbolizer().open(whole.path()));
        assertThat(warnings).hasSize(2).allMatch(warning -> warning.contains("it is for build"));
    }

    @Test
    void aPartialIndexNeverHidesMore() throws IOException {
        Symbolizer pure = Symbolizer.builder().pureJava().build();
        assertThat(pure.open(whole.path()).storeIndex(folder).lack().reason()).isEqualTo(Miss.Reason.NATIVE_ABSENT);
        assertAnswersInFull(symbolizer().open(whole.path()));
        assertThat(Chains.of(symbolizer()
                        .open(stripped())
                        .resolve(whole.symbol("main").start())))
                .startsWith("main shapes.cc:");

        symbolizer().open(whole.path()).storeIndex(folder);
        pure.open(stripped()).storeIndex(folder);
        assertAnswersInFull(symbolizer().open(stripped()));
    }

    @Test
    void damageNeverGivesAWrongAnswer() throws IOException {
        Binary binary = symbolizer().open(whole.path());
        byte[] sound =
                Files.readAllBytes(binary.saveIndex(folder.resolve("index")).path());
        long[] addresses = whole.functionAddresses();
        List<Resolution> expected = binary.resolve(addresses);
        Random random = new Random(3);
        int noticed = 0;
        for (int round = 0; round < 300; round++) {
            byte[] image = round % 10 == 0 ? Arrays.copyOf(sound, 8 + random.nextInt(sound.length - 8)) : sound.clone();
            image[random.nextInt(image.length)] ^= (byte) (1 + random.nextInt(255));
            try (Symbolizer symbolizer = symbolizer()) {
                Binary index = symbolizer.open("index", ByteBuffer.wrap(image));
                for (int i = 0; i < addresses.length; i++) {
                    Resolution answer = index.resolve(addresses[i]);
                    assertThat(answer.equals(expected.get(i))
                                    || (answer.frames().isEmpty()
                                            && answer.miss().reason() == Miss.Reason.DAMAGED_INDEX))
                            .isTrue();
                }
            } catch (IOException e) {
                noticed++;
            }
        }
        assertThat(noticed + warnings.size()).isGreaterThan(150);
    }

    @Test
    void theDwarfStandsInForADamagedOrNewerIndex() throws IOException {
        Path stored = symbolizer().open(whole.path()).storeIndex(folder).path();
        byte[] sound = Files.readAllBytes(stored);
        for (int offset : new int[] {8, 20, sound.length - 1}) {
            byte[] image = sound.clone();
            image[offset]++;
            Files.write(stored, image);
            assertAnswersInFull(symbolizer().open(whole.path()));
        }
        assertThat(warnings).hasSize(3).first().asString().contains("version 2");
    }

    @Test
    void writersRaceSafelyAndSpareOtherFiles() throws IOException {
        Path out = folder.resolve("index");
        Parallel.forEach(8, writer -> {
            symbolizer().open(whole.path()).saveIndex(out);
            assertAnswersInFull(symbolizer().open(out));
        });
        assertThat(folder.toFile().list()).containsExactly("index");
        Path precious = Files.copy(whole.path(), folder.resolve("app"));
        assertThatIOException()
                .isThrownBy(() -> symbolizer().open(precious).saveIndex(precious))
                .withMessageContaining("not an index");
        assertThat(precious).hasSameBinaryContentAs(whole.path());
    }

    @Test
    void aPartialIndexDoesNotReplaceACompleteOne() throws IOException {
        Path out = symbolizer()
                .open(whole.path())
                .saveIndex(folder.resolve("index"))
                .path();
        assertThatIOException()
                .isThrownBy(() -> symbolizer().open(stripped()).saveIndex(out))
                .withMessageContaining("complete index");
        assertAnswersInFull(symbolizer().open(out));
    }
}
