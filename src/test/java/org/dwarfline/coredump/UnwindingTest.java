package org.dwarfline.coredump;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.testing.Cores.at;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dwarfline.testing.Cores;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Marks;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Addresses are held against eu-stack and gdb, and lines against the source. */
class UnwindingTest {
    private static final String GCC = "gcc -fomit-frame-pointer";
    private static final String ARM = "aarch64-linux-gnu-gcc";

    private static List<CoreThread> sameAsPeers(Path program, Path core) throws IOException {
        List<CoreThread> threads = Stacks.of(core);
        assertThat(Stacks.addresses(threads))
                .isEqualTo(Cores.byEuStack(core))
                .isEqualTo(Cores.byGdb(program, core, "/"));
        assertWhole(threads);
        return threads;
    }

    private static void assertWhole(List<CoreThread> threads) {
        assertThat(threads).extracting(CoreThread::earlyEnd).containsOnlyNulls();
        assertThat(threads).flatExtracting(CoreThread::frames).noneMatch(StackFrame::isGuess);
        assertThat(threads).filteredOn(CoreThread::isCrashed).containsExactly(threads.getFirst());
    }

    private static void assertDiedInQsort(CoreThread thread) {
        assertThat(Stacks.lines(thread))
                .containsSubsequence(
                        "realigned " + at("dies.c", "realigned"),
                        "compare " + at("dies.c", "compare"),
                        "main " + at("dies.c", "main"));
    }

    private static List<CoreThread> onArm(Path core) throws IOException {
        return Stacks.of(Stacks.offline().sysroot(Path.of(Cores.AARCH64_ROOT)), core);
    }

    @ParameterizedTest
    @CsvSource({
        GCC + ", plain",
        GCC + ", handler",
        GCC + " -no-pie, plain",
        GCC + " -static, handler",
        GCC + " -fno-asynchronous-unwind-tables, plain",
        GCC + " -fno-asynchronous-unwind-tables -gz -gdwarf64, plain",
        "clang -w -fuse-ld=lld, handler",
    })
    void unwindsC(String compiler, String way) throws IOException {
        Path program = Cores.dies(compiler);
        List<CoreThread> threads = sameAsPeers(program, Cores.of(program, way));
        assertThat(threads).hasSize(3);
        assertDiedInQsort(threads.getFirst());
    }

    @Test
    void unwindsAStrippedProgram() throws IOException {
        Path program = Cores.dies(GCC + " -s");
        assertThat(sameAsPeers(program, Cores.of(program, "handler")).getFirst().frames())
                .hasSizeGreaterThan(10);
    }

    @Test
    void takesTheInterruptedInstructionAsExact() throws IOException {
        CoreThread crashed = Stacks.of(Cores.of(Cores.dies("clang -w -fuse-ld=lld"), "handler"))
                .getFirst();
        assertThat(crashed.frames()).filteredOn(StackFrame::isSignalTrampoline).hasSize(1);
        assertThat(Stacks.lines(crashed))
                .containsSubsequence(
                        "handler " + at("dies.c", "handler"),
                        "store " + at("dies.c", "store"),
                        "leaf " + at("dies.c", "leaf"));
    }

    @Test
    void unwindsOutOfTheVdso() throws IOException {
        Path program = Cores.dies(GCC);
        CoreThread crashed = sameAsPeers(program, Cores.of(program, "vdso")).getFirst();
        assertThat(crashed.frames().getFirst().answer().module().name()).isEqualTo("[vdso]");
        assertThat(Stacks.lines(crashed)).contains("main " + at("dies.c", "vdso"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " -s"})
    void unwindsCxx(String stripping) throws IOException {
        Path program = Fixture.compile("g++ -g -O2 -fomit-frame-pointer -pthread testdata/core/throws.cc" + stripping)
                .path();
        List<String> lines =
                Stacks.lines(sameAsPeers(program, Cores.of(program, "plain")).getFirst());
        assertThat(lines).contains("std::terminate()");
        assertThat(lines.stream().anyMatch(line -> line.matches("shop::price.* " + at("throws.cc", "price"))))
                .isEqualTo(stripping.isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-g", "-Cstrip=symbols"})
    void unwindsRust(String debugging) throws IOException {
        Path program =
                Fixture.compile("rustc -O testdata/core/panics.rs " + debugging).path();
        List<String> lines =
                Stacks.lines(sameAsPeers(program, Cores.of(program, "plain")).getFirst());
        assertThat(lines.contains("panics::pick " + at("panics.rs", "pick"))).isEqualTo(debugging.equals("-g"));
    }

    /** gdb follows no frame pointer through generated code, and eu-stack marks nothing, so they agree up to there. */
    @Test
    void unwindsAJvmThatDiesInJniCode(@TempDir Path folder) throws IOException {
        Path java = Path.of(System.getProperty("java.home"), "bin/java");
        Path include = java.resolveSibling("../include");
        Path library = folder.resolve("libcrash.so");
        Tools.run(
                "gcc -g -O1 -fPIC -shared testdata/crash/crash.c -o",
                library,
                "-I" + include,
                "-I" + include.resolve("linux"));
        Tools.run("javac -J-XX:TieredStopAtLevel=1 testdata/crash/Crash.java -d", folder);
        Path core = folder.resolve("core");
        String flags = "-Xint -Xmx16m -XX:+UseSerialGC -XX:CompressedClassSpaceSize=16m -XX:ReservedCodeCacheSize=8m"
                + " -XX:+SuppressFatalErrorMessage -cp";
        Cores.dump(
                core,
                "SIGABRT",
                Tools.words("env MALLOC_ARENA_MAX=1 " + java + " " + flags, folder, "Crash", library)
                        .toArray());

        List<CoreThread> threads = Stacks.of(core);
        CoreThread crashed = threads.getFirst();
        assertThat(Stacks.lines(crashed))
                .containsSubsequence(
                        "store " + Marks.at("crash.c", "store"), "Java_Crash_boom " + Marks.at("crash.c", "boom"))
                .anyMatch(line -> line.startsWith("JavaCalls::call_helper"))
                .anyMatch(line -> line.startsWith("JavaMain"));
        assertThat(crashed.frames()).anyMatch(StackFrame::isGuess);
        assertThat(threads).extracting(CoreThread::earlyEnd).containsOnlyNulls();
        // gdb would add a frame for each inlined call.
        Tools.run("strip -g", library);
        Map<Long, List<Long>> byEuStack = Cores.byEuStack(core);
        Map<Long, List<Long>> byGdb = Cores.byGdb(java, core, "/");
        assertThat(Stacks.addresses(threads)).isEqualTo(byEuStack);
        for (CoreThread thread : threads) {
            Long[] certain = thread.frames().stream()
                    .takeWhile(frame -> !frame.isGuess())
                    .map(frame -> frame.address().value())
                    .toArray(Long[]::new);
            assertThat(byGdb.get(thread.id())).startsWith(certain);
        }
    }

    @ParameterizedTest
    @CsvSource({ARM + " -no-pie, plain", ARM + " -no-pie -fomit-frame-pointer, plain", ARM + " -static, plain"})
    void unwindsAarch64(String compiler, String way) throws IOException {
        Path program = Cores.dies(compiler);
        Path core = Cores.of(program, way);
        List<CoreThread> threads = onArm(core);
        assertThat(Stacks.addresses(threads)).isEqualTo(Cores.byGdb(program, core, Cores.AARCH64_ROOT));
        assertWhole(threads);
        assertDiedInQsort(threads.getFirst());
    }

    /** gdb cannot unwind this one, since qemu's core says neither which bits are signed nor where a PIE program is. */
    @Test
    void takesTheSignatureOffReturnAddresses() throws IOException {
        List<CoreThread> threads = onArm(Cores.of(Cores.dies(ARM + " -mbranch-protection=pac-ret+leaf"), "handler"));
        assertWhole(threads);
        assertDiedInQsort(threads.getFirst());
    }

    @ParameterizedTest
    @ValueSource(strings = {GCC, ARM})
    void guessesThroughGeneratedCode(String compiler) throws IOException {
        Path core = Cores.of(Cores.dies(compiler), "generated");
        CoreThread crashed = (compiler.equals(ARM) ? onArm(core) : Stacks.of(core)).getFirst();
        assertThat(crashed.frames()).extracting(StackFrame::isGuess).startsWith(false, false, true, false);
        assertThat(Stacks.lines(crashed))
                .containsSubsequence(
                        "through_generated_code " + at("dies.c", "generated"), "main " + at("dies.c", "through"));
        assertThat(crashed.earlyEnd()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {GCC, ARM})
    void findsWhoCalledANullPointer(String compiler) throws IOException {
        Path core = Cores.of(Cores.dies(compiler), "null");
        CoreThread crashed = (compiler.equals(ARM) ? onArm(core) : Stacks.of(core)).getFirst();
        assertThat(Stacks.addresses(crashed)).startsWith(0L);
        assertThat(crashed.frames().get(1).isGuess()).isTrue();
        assertThat(Stacks.lines(crashed)).startsWith("main " + at("dies.c", "null"));
        assertThat(crashed.earlyEnd()).isNull();
    }

    @Test
    void stopsAtALoop() throws IOException {
        CoreThread crashed = Stacks.of(Cores.of(Cores.dies("gcc -w -fno-omit-frame-pointer"), "loop"))
                .getFirst();
        assertThat(crashed.earlyEnd()).contains("loop");
        assertThat(crashed.frames()).hasSizeLessThan(6);
    }

    @Test
    void unwindsADeepStack() throws IOException {
        Path core = Cores.of(Cores.dies(GCC), "deep");
        List<CoreThread> threads = Stacks.of(core);
        assertThat(Stacks.addresses(threads)).isEqualTo(Cores.byEuStack(core));
        assertThat(threads.getFirst().frames()).hasSizeGreaterThan(3000);
    }
}
