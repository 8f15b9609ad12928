package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dwarfline.testing.TwinBuilds.nameIn;
import static org.dwarfline.testing.TwinBuilds.unpack;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.BinaryId;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeAddress;
import org.dwarfline.testing.Eventually;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.TwinBuilds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files change under a symbolizer that stays open, and holders come and go. */
class RedeploymentTest {
    private final Fixture a = TwinBuilds.of('a');
    private final Fixture b = TwinBuilds.of('b');
    private final long address = TwinBuilds.address();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"", "-Wl,--build-id=none"})
    void buildsOfOneSizeAndTimeStampAreToldApart(String flags) throws IOException {
        Path app = folder.resolve("app");
        assertThat(TwinBuilds.of('a', flags).bytes())
                .hasSameSizeAs(TwinBuilds.of('b', flags).bytes());
        try (Symbolizer symbolizer = Symbolizer.create()) {
            for (char letter : "abab".repeat(5).toCharArray()) {
                unpack(TwinBuilds.of(letter, flags), app);
                assertThat(nameIn(symbolizer.open(app).resolve(address))).isEqualTo("build_" + letter);
                Binary found = symbolizer.find(
                        BinaryId.of(app.toString(), flags.isEmpty() ? TwinBuilds.buildId(letter) : null));
                assertThat(nameIn(found.resolve(address))).isEqualTo("build_" + letter);
            }
        }
    }

    @Test
    void anEvictedBinaryIsReadFromItsFileAndNotThroughALinkThatHasMoved() throws IOException {
        Path first = unpack(a, folder.resolve("v1"));
        Path link = Files.createSymbolicLink(folder.resolve("current"), first);
        try (Symbolizer symbolizer = Symbolizer.builder().memoryBudget(0).build()) {
            Binary held = symbolizer.open(link);
            symbolizer.open(Fixture.demo().path());
            assertThat(symbolizer.memoryUse().evictions()).isPositive();
            Files.delete(link);
            Files.createSymbolicLink(link, unpack(b, folder.resolve("v2")));
            assertThat(nameIn(symbolizer.open(first).resolve(address))).isEqualTo("build_a");
            assertThat(nameIn(symbolizer.open(link).resolve(address))).isEqualTo("build_b");
            assertThat(nameIn(held.resolve(address))).isEqualTo("build_a");
        }
    }

    @Test
    void aBinaryWhoseBuildIsGoneSaysSoInEveryQueryUntilItIsBack() throws IOException {
        Path app = unpack(a, folder.resolve("app"));
        try (Symbolizer symbolizer = Symbolizer.builder().memoryBudget(0).build()) {
            Binary held = symbolizer.open(app);
            symbolizer.open(Fixture.demo().path());
            unpack(b, app);
            assertThat(nameIn(held.resolve(address))).isEqualTo("no_binary");
            assertThat(held.resolve(new long[] {address, address}))
                    .map(TwinBuilds::nameIn)
                    .containsExactly("no_binary", "no_binary");
            assertThatThrownBy(() -> held.locate(address)).isInstanceOf(UncheckedIOException.class);
            assertThatThrownBy(() -> held.variableAt(address)).hasMessageContaining("another build");
            assertThatThrownBy(() -> held.symbolsNamed("main")).hasMessageContaining("another build");
            assertThatThrownBy(() -> held.functionsNamed("main")).isInstanceOf(IOException.class);
            unpack(a, app);
            assertThat(nameIn(held.resolve(address))).isEqualTo("build_a");
        }
    }

    @Test
    void anEvictedBinaryThatWasReplacedIsReadFromTheStoreOfItsBuild() throws IOException {
        Path app = unpack(a, folder.resolve("app"));
        try (Symbolizer symbolizer =
                Symbolizer.builder().debugDirectory(folder).memoryBudget(0).build()) {
            Binary held = symbolizer.open(app);
            held.storeIndex(folder);
            symbolizer.open(Fixture.demo().path());
            unpack(b, app);
            assertThat(nameIn(held.resolve(address))).isEqualTo("build_a");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLargeFileThatIsOverwrittenGivesNoHalfAnswersAndMendsWhenItIsPutBack(boolean isRenamedBack)
            throws IOException {
        Fixture large = Fixture.mixed("g++ -g -O1 testdata/mixed/padding.S");
        Path app = unpack(large, folder.resolve("app"));
        long main = large.symbol("main").start();
        try (Symbolizer symbolizer = Symbolizer.create()) {
            Binary held = symbolizer.open(app);
            unpack(Fixture.mixed("g++ -g -O2 testdata/mixed/padding.S"), app);
            assertThat(held.resolve(main).miss().detail()).contains("the file changed");
            assertThatThrownBy(() -> held.functionsNamed("main")).hasMessageContaining("the file changed");
            assertThatThrownBy(() -> held.addressesOf("shapes.cc", 1)).hasMessageContaining("the file changed");
            assertThatThrownBy(() -> held.variableAt(main)).hasMessageContaining("the file changed");
            assertThatThrownBy(() -> held.saveIndex(folder.resolve("index"))).hasMessageContaining("the file changed");
            if (isRenamedBack) {
                Files.move(unpack(large, folder.resolve("spare")), app, StandardCopyOption.ATOMIC_MOVE);
            } else {
                unpack(large, app);
            }
            Binary pristine = symbolizer.open(large.path());
            Eventually.holds(() -> assertThat(held.resolve(main)).isEqualTo(pristine.resolve(main)));
            assertThat(held.functionsNamed("main")).hasSize(1).isEqualTo(pristine.functionsNamed("main"));
        }
    }

    @Test
    void oneHoldersCloseBreaksNoOther() throws IOException {
        try (Symbolizer symbolizer = Symbolizer.create()) {
            AddressSpace space = new AddressSpace();
            NativeModule module =
                    NativeModule.of(symbolizer, BinaryId.of(a.path().toString(), null));
            space.map(0, Mapping.ofImage(module, AddressRange.ofSize(0x10000, 0x10000)));
            RuntimeAddress inSpace = RuntimeAddress.exact(0x10000 + address);
            assertThat(nameIn(space.resolve(inSpace).resolution())).isEqualTo("build_a");
            Binary other = symbolizer.open(a.path());
            other.close();
            assertThat(symbolizer.memoryUse().current()).isPositive();
            other.close();
            assertThat(nameIn(space.resolve(inSpace).resolution())).isEqualTo("build_a");
        }
    }

    @Test
    void theLastCloseFreesTheMemory() throws IOException {
        try (Symbolizer symbolizer = Symbolizer.create()) {
            Binary alone = symbolizer.open(a.path());
            alone.close();
            assertThatThrownBy(() -> alone.resolve(address)).isInstanceOf(IllegalStateException.class);
            try (Binary one = symbolizer.open(a.path());
                    Binary two = symbolizer.open(a.path())) {
                assertThat(two).isSameAs(one);
                assertThat(nameIn(two.resolve(address))).isEqualTo("build_a");
            }
            assertThat(symbolizer.memoryUse().current()).isZero();
        }
    }

    @Test
    void aReplacedBuildIsFreedWhenNobodyHoldsIt() throws IOException {
        try (Symbolizer symbolizer = Symbolizer.create()) {
            symbolizer.open(unpack(a, folder.resolve("app")));
            long one = symbolizer.memoryUse().current();
            symbolizer.open(unpack(b, folder.resolve("app")));
            Eventually.holds(() -> {
                System.gc();
                assertThat(symbolizer.memoryUse().current()).isEqualTo(one);
            });
        }
    }
}
