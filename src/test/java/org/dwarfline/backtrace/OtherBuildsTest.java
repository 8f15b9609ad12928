package org.dwarfline.backtrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.backtrace.Stacks.FAULT;
import static org.dwarfline.backtrace.Stacks.PRINTED;
import static org.dwarfline.backtrace.Stacks.frames;
import static org.dwarfline.backtrace.Stacks.output;
import static org.dwarfline.backtrace.Stacks.printer;
import static org.dwarfline.backtrace.Stacks.tracer;
import static org.dwarfline.testing.Marks.at;
import static org.dwarfline.testing.Marks.framesIn;

import java.nio.file.Path;
import java.util.List;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file of another build is refused, and the right one never is. */
class OtherBuildsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"-pie", "-no-pie"})
    void aStackWithNoSymbolsRefutesARebuiltProgram(String flags) {
        String stack = output("env", printer(flags).path());
        assertThat(frames(stack)).containsSequence(PRINTED);
        Tools.Result result =
                Commands.run(stack, "symbolize -e", printer(flags + " -DEDITED").path());
        assertThat(result.out()).doesNotContain("printers.cc");
        assertThat(result.err()).contains("another build: it has no call that returns to 0x");
    }

    @Test
    void theSameOnAarch64() {
        String compile = "clang --target=aarch64-linux-gnu -fno-exceptions -g -O1 -static testdata/crash/printers.cc";
        Path program = Fixture.compile(compile).path();
        String stack = output("qemu-aarch64", program);
        assertThat(frames(stack, "-e", program)).containsSequence(PRINTED);
        assertThat(frames(stack, "-e", Fixture.compile(compile + " -DEDITED").path()))
                .isEmpty();
    }

    @Test
    void aFixedAddressRefutesAProgramThatMoves() {
        assertThat(Commands.run(
                                "binary() [0x1141]",
                                "symbolize -e",
                                Fixture.demo().path())
                        .err())
                .contains("another build");
    }

    /** What handlers, and people, leave out of a stack that a signal broke into. */
    @ParameterizedTest
    @CsvSource({"'^.*\\n.*\\n', ''", "'(?m)^.*libc.so.*\\n', ''", "libc.so, absent.so", "'^(.*\\n).*\\n(.*\\n)', $1$2$2"
    })
    void anInterruptedInstructionRefutesNothing(String part, String replacement) {
        Path program = tracer("-O0").path();
        assertThat(frames(output("env", program).replaceAll(part, replacement))).containsSequence(FAULT);
    }

    @Test
    void aRefusalCoversTheHeaderOfAJvmsReport() {
        Fixture program = tracer("-pie");
        Fixture.Span store = program.symbol("store");
        String header = "# Problematic frame:\n# C  [binary+0x%x]\n".formatted(store.start()) + "#\n".repeat(30);
        assertThat(frames(header, "-e", program.path())).containsExactly(FAULT.getFirst());
        String stack = "Native frames:\nC  [binary+0x%x]  relay+0x2\n".formatted(store.start() + 3);
        assertThat(frames(header + stack, "-e", program.path())).isEmpty();

        String inPadding = "Native frames:\nC  [binary+0x%x]  store+0x2\n".formatted(store.end() + 2);
        assertThat(store.end() + 2).isLessThan(program.symbol("relay").start());
        Tools.Result result = Commands.run(header + inPadding, "symbolize -e", program.path());
        assertThat(framesIn(result.out())).isEmpty();
        assertThat(result.err()).contains("another build");
    }

    @Test
    void arm64ShowsACallThatNeverReturnsAsTheNextFunction() {
        Path module = folder.resolve("k.ko");
        Tools.run("clang --target=aarch64-linux-gnu -g -O2 -c testdata/crash/oops.c -o", module);
        String trace = """
                Call trace:
                 wake+0x0/0x20 [k]
                [    1.5]  wake+0x14/0x20 [k] (P)
                 wake+0x0/0x20 [k] (PK)
                calling  wake+0x0/0x20 [k] @ 1
                Workqueue: events wake+0x0/0x20 [k]
                """;
        String entry = Tools.run(
                        "llvm-symbolizer -s -p --output-style=GNU -e",
                        module,
                        new Fixture(module).symbol("wake").start())
                .strip()
                .replace(" at ", " ");
        List<String> expected =
                List.of("leave " + at("oops.c", "leave"), "wake " + at("oops.c", "second"), entry, entry, entry);
        assertThat(frames(trace, "-e", module)).isEqualTo(expected);

        Tools.run("llvm-objcopy --redefine-sym wake=wake.llvm.9746408434", module);
        assertThat(frames(trace, "-e", module)).isEqualTo(expected);
    }
}
