package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SymbolizerTest {
    private static final String DEMO_CHAIN = "store demo.c:2 < reset demo.c:6 < restart demo.c:12";

    private final Symbolizer symbolizer = Symbolizer.create();
    private final Fixture demo = Fixture.demo();
    private final long restart = demo.symbol("restart").start();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        symbolizer.close();
    }

    @Test
    void givesEveryFrameWithItsOwnDeclarationLine() throws IOException {
        assertThat(symbolizer.nativeProblem()).isEmpty();
        Resolution answer = symbolizer.open(demo.path()).resolve(restart);
        assertThat(answer.miss()).isNull();
        assertThat(answer.frames())
                .extracting(Frame::toString, Frame::declarationLine, Frame::inlined)
                .containsExactly(
                        tuple("store at /src/demo.c:2:11", 1, true),
                        tuple("reset at /src/demo.c:6:5", 5, true),
                        tuple("restart at /src/demo.c:12:5", 11, false));
    }

    @Test
    void anUnknownAddressIsAValueWithAReason() throws IOException {
        Binary binary = symbolizer.open(demo.path());
        assertThat(binary.resolve(-1).frames()).isEmpty();
        assertThat(binary.resolve(-1).miss().reason()).isEqualTo(Miss.Reason.OUTSIDE_CODE);
        assertThat(binary.locate(-1)).isEmpty();
        Resolution start = binary.resolve(demo.symbol("_start").start());
        assertThat(Chains.of(start)).isEqualTo("_start");
        assertThat(start.miss().reason()).isEqualTo(Miss.Reason.NO_DEBUG_INFO);
    }

    @Test
    void pureJavaGivesTheLineAndTheSymbolAndSaysSo() throws IOException {
        try (Symbolizer pure = Symbolizer.builder().pureJava().build()) {
            Resolution answer = pure.open(demo.path()).resolve(restart);
            assertThat(answer.frames()).map(Frame::toString).containsExactly("restart at /src/demo.c:2:11");
            assertThat(answer.miss().reason()).isEqualTo(Miss.Reason.NATIVE_ABSENT);
            assertThat(pure.nativeProblem()).isPresent();
        }
    }

    @Test
    void opensAnImageAndThenNeedsItNoMore() throws IOException {
        byte[] image = demo.bytes();
        ByteBuffer buffer =
                ByteBuffer.allocate(image.length + 3).position(3).put(image).position(3);
        Binary binary = symbolizer.open("jit", buffer);
        assertThat(buffer.position()).isEqualTo(3);
        Arrays.fill(buffer.array(), (byte) 0);
        assertThat(Chains.of(binary.resolve(restart))).isEqualTo(DEMO_CHAIN);
    }

    @Test
    void aRebuiltFileIsReadAgainAndTheOldOneStillAnswers() throws IOException {
        Path path = Files.write(folder.resolve("app"), demo.bytes());
        Binary first = symbolizer.open(path);
        assertThat(symbolizer.open(folder.resolve("./app"))).isSameAs(first);
        Fixture other = Fixture.ofCase("line-zero");
        Files.write(path, other.bytes());
        assertThat(Chains.of(symbolizer.open(path).resolve(other.symbol("pick").start())))
                .startsWith("pick ");
        assertThat(Chains.of(first.resolve(restart))).isEqualTo(DEMO_CHAIN);
    }

    @Test
    void useAfterCloseThrowsAndEarlierAnswersLive() throws IOException {
        Fixture fixture = Fixture.mixed("g++ -g -O1");
        Binary binary = symbolizer.open(fixture.path());
        Resolution answer =
                binary.resolve(fixture.symbol("_ZN8geometry5otherEi").start());
        symbolizer.close();
        symbolizer.close();
        assertThat(answer.frames().get(0).function()).isEqualTo("geometry::other(int)");
        assertThatIllegalStateException().isThrownBy(() -> binary.resolve(0));
        assertThatIllegalStateException().isThrownBy(() -> symbolizer.open(fixture.path()));
    }

    @Test
    void threadsAndBatchesAgreeWithOneThread() throws IOException {
        Fixture fixture = Fixture.ofCase("go-inlining");
        long[] all = fixture.functionAddresses();
        long[] addresses =
                new Random(1).ints(5000, 0, all.length).mapToLong(i -> all[i]).toArray();
        Binary alone = symbolizer.open("alone", ByteBuffer.wrap(fixture.bytes()));
        List<Resolution> expected =
                Arrays.stream(addresses).mapToObj(alone::resolve).toList();

        Binary shared = symbolizer.open(fixture.path());
        Object[] answers = new Object[8];
        Thread[] threads = new Thread[answers.length];
        Arrays.setAll(
                threads,
                i -> Parallel.start(() -> {
                    Thread.currentThread().interrupt();
                    answers[i] = shared.resolve(addresses);
                }));
        Arrays.stream(threads).forEach(thread -> Parallel.join(thread, Long.MAX_VALUE));
        assertThat(answers).allMatch(expected::equals);
    }

    @Test
    void anInterruptedThreadCanOpenAFile() throws IOException {
        Thread.currentThread().interrupt();
        try {
            assertThat(Chains.of(symbolizer.open(demo.path()).resolve(restart))).isEqualTo(DEMO_CHAIN);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aFileThatCannotBeOpenedIsNamedWithTheCause() throws IOException {
        Tools.run("mkfifo", folder.resolve("fifo"));
        assertRefused(folder.resolve("missing"), "No such file");
        assertRefused(folder, "is a directory");
        assertRefused(folder.resolve("fifo"), "not a regular file");
        assertRefused(Files.writeString(folder.resolve("empty"), ""), "empty");
        assertRefused(Files.writeString(folder.resolve("script"), "#!/bin/sh\n"), "not recognized");
        for (int length : new int[] {5, 30, 200, demo.bytes().length - 1}) {
            assertRefused(
                    Files.write(folder.resolve("cut" + length), Arrays.copyOf(demo.bytes(), length)), "truncated");
        }
    }

    private void assertRefused(Path path, String cause) {
        assertThatIOException()
                .isThrownBy(() -> symbolizer.open(path))
                .withMessageStartingWith(path + ": ")
                .withMessageContaining(cause)
                .withMessageNotContaining("\n");
    }

    @Test
    void staticCxxFunctionsGetTheirFullNames() throws IOException {
        Fixture fixture = Fixture.mixed("g++ -g -O1");
        Binary binary = symbolizer.open(fixture.path());
        assertThat(Chains.in(binary, fixture.symbol("_ZL5locali")))
                .allMatch(chain -> chain.contains("local(int) shapes."));
    }

    @Test
    void demanglesRustV0Names() throws IOException {
        Fixture fixture = Fixture.compile("rustc -g -O -C panic=abort -C symbol-mangling-version=v0"
                + " --crate-type cdylib --crate-name meter testdata/cases/rust-inlining/lib.rs");
        assertThat(fixture.symbol("outer").addresses().mapToObj(symbolizer.open(fixture.path())::resolve))
                .flatMap(Resolution::frames)
                .anyMatch(frame ->
                        frame.linkageName().startsWith("_R") && frame.function().equals("meter::parts::leaf"));
    }

    /** GNU's demangler gives up at about 1,024 levels, and LLVM's goes on. */
    @ParameterizedTest
    @CsvSource({"1000", "16000"})
    void aDeeplyNestedNameDoesNotOverflowTheStack(int depth) throws Exception {
        String name = "_Z1f" + "P".repeat(depth) + "i";
        Path source = Files.writeString(
                folder.resolve("deep.s"), ".text\n.globl %1$s\n%1$s: ret\n.size %1$s, 1\n".formatted(name));
        Tools.run("gcc -shared -nostdlib", source, "-o", folder.resolve("deep"));
        Fixture fixture = new Fixture(folder.resolve("deep"));
        Frame frame = symbolizer
                .open(fixture.path())
                .resolve(fixture.symbol(name).start())
                .frames()
                .getFirst();
        FutureTask<String> function = new FutureTask<>(frame::function);
        Thread.ofPlatform().stackSize(256 << 10).start(function);
        assertThat(function.get()).isEqualTo("f(int" + "*".repeat(depth) + ")");
    }
}
