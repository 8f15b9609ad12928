package org.dwarfline.backtrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.backtrace.Stacks.FAULT;
import static org.dwarfline.backtrace.Stacks.frames;
import static org.dwarfline.backtrace.Stacks.output;
import static org.dwarfline.backtrace.Stacks.tracer;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Printers that cannot run here, written as their sources print, with the addresses of a real fault. */
class RewrittenStacksTest {
    private static final long BASE = 0x55dd59b62000L;

    private final Fixture program = tracer("-pie");
    /** The link-time addresses of the fault, its two callers, and the return into _start. */
    private final List<Long> stack = Pattern.compile("binary\\(\\+0x(\\w+)\\)")
            .matcher(output("env", program.path()))
            .results()
            .skip(1)
            .map(found -> Long.parseLong(found.group(1), 16))
            .toList();

    /** The format is given each frame's number, its run-time address, its link-time one, and that less 1. */
    private String written(String format, int first) {
        StringBuilder text = new StringBuilder();
        for (int i = first; i < stack.size(); i++) {
            text.append(format.formatted(i - first, BASE + stack.get(i), stack.get(i), stack.get(i) - 1));
        }
        return text.toString();
    }

    @Test
    void systemd() {
        String frames = "Stack trace of thread 9:\n" + written("    #%d  0x%016x n/a (binary + 0x%x)\n", 0);
        assertThat(frames(frames, "-e", program.path())).isEqualTo(FAULT);
        assertThat(frames("Executable: " + program.path() + "\n" + frames)).isEqualTo(FAULT);
        assertThat(frames("Module binary with build-id 0011\n" + frames, "-e", program.path()))
                .isEmpty();
        assertThat(frames(frames.replaceFirst("n/a", "main"), "-e", program.path()))
                .isEmpty();

        Fixture fixed = tracer("-no-pie");
        long store = fixed.symbol("store").start();
        assertThat(frames("#0  0x%016x store (binary + 0x%x)".formatted(store, store - 0x400000), "-e", fixed.path()))
                .containsExactly(FAULT.getFirst());
    }

    @Test
    void theKernelsLineForAProgram() {
        Fixture fixed = tracer("-no-pie");
        long store = fixed.symbol("store").start();
        String line =
                "[ 2.4] binary[9]: segfault at 0 ip %016x sp 00007ffc916984d8 error 6 in binary[%s401000+1000] likely on CPU 1\n";
        String recent = line.formatted(store, "%x,".formatted(store - 0x400000));
        // movl $1, (%rdi); ret
        String code = "[ 2.4] Code: 00 00 <c7> 07 01 00 00 00 c3\n";
        for (String log : List.of(
                recent,
                recent + code,
                line.formatted(store, ""),
                "traps: binary[9] trap divide error ip:%x sp:7ffc error:0 in binary[401000+1000]".formatted(store))) {
            assertThat(frames(log, "-e", fixed.path())).containsExactly(FAULT.getFirst());
        }
        assertThat(Commands.run(recent + code.replace("07", "06"), "symbolize -e", fixed.path())
                        .err())
                .contains("another build");
    }

    @Test
    void seastarAndNode() {
        List<String> callers = FAULT.subList(1, 3);
        String list = "Reactor stalled. Backtrace:" + written(" 0x%4$x", 1) + " /no/libc.so.6+0x27249\n";
        assertThat(frames(list, "-e", program.path())).isEqualTo(callers);
        assertThat(frames(written("  " + program.path() + "+0x%4$x\n", 1))).isEqualTo(callers);

        String node = written(" %d: 0x%x  [binary]\n", 1).replaceFirst(".*\n$", "");
        assertThat(frames(node, "-e", program.path())).isEmpty();
        assertThat(frames(node.replaceFirst("  \\[", " relay ["), "-e", program.path()))
                .isEqualTo(callers);
    }

    @Test
    void sanitizersOnMacOs(@TempDir Path folder) {
        List<Path> slices = new ArrayList<>();
        for (String architecture : List.of("arm64", "x86_64")) {
            slices.add(folder.resolve(architecture));
            Path object = folder.resolve(architecture + ".o");
            Tools.run("clang --target=" + architecture + "-apple-macos11 -O2 -c testdata/crash/oops.c -o", object);
            Tools.run(
                    "ld64.lld -arch " + architecture
                            + " -platform_version macos 11 11 -e _wake -undefined dynamic_lookup -o",
                    slices.getLast(),
                    object);
        }
        Path universal = folder.resolve("app");
        Tools.run("llvm-lipo -create -output", universal, slices.get(0), slices.get(1));
        for (Path slice : slices) {
            long wake = Long.parseLong(Tools.run("llvm-nm", slice).replaceFirst("(?s).*\n(\\w+) T _wake.*", "$1"), 16);
            for (long offset : new long[] {wake, wake - (1L << 32)}) {
                String frame = "    #1 0x1023f2c  (%s:%s+0x%x)".formatted(universal, slice.getFileName(), offset);
                assertThat(Commands.run(frame, "symbolize").out()).endsWith(") in wake");
            }
        }
    }
}
