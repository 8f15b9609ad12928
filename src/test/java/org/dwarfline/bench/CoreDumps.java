package org.dwarfline.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.testing.Tools;

/** Every thread's stack, with lines and inlined calls. */
final class CoreDumps extends Part {
    @Override
    void measure() throws IOException {
        Path cores = corpus.resolve("cores");
        Path core = cores.resolve("jvm.core");
        Path debug = cores.resolve("debug");
        String folders = debug + ":/usr/lib/debug";
        List<String> ours = Tools.words(LAUNCHER + " core --debug-dir", debug, core);
        List<String> gdb = Tools.words(
                "gdb -batch -nx -iex",
                "set debug-file-directory " + folders,
                "-ex",
                "thread apply all backtrace -frame-arguments presence",
                cores.resolve("java"),
                core);
        // It exits with 1 when any stack ends early.
        List<String> euStack = Tools.words(
                "sh -c", "eu-stack -s -i \"$@\"; [ $? -le 1 ]", "sh", "--debuginfo-path=" + folders, "--core=" + core);
        int rounds = quick ? 1 : 3;
        String withEuStack = Race.run(ours, NO_INPUT, euStack, NO_INPUT, rounds, 30)
                .map(race -> "%.2fx".formatted(race.speedUp()))
                .orElse("over 30 s");
        Race withGdb = Race.toTheEnd(ours, NO_INPUT, gdb, NO_INPUT, rounds);
        line("| all stacks of a core | dwarfline | `eu-stack -s -i` | gdb |");
        line("|---|--:|--:|--:|");
        line("| a JVM with 500 threads, and libjvm's DWARF | %.2f s | %s | **%.2fx** |"
                .formatted(withGdb.ourSeconds(), withEuStack, withGdb.speedUp()));

        Path huge = cores.resolve("huge.core");
        Race race = Race.toTheEnd(Tools.words(LAUNCHER + " core", huge), NO_INPUT, List.of("true"), NO_INPUT, rounds);
        line("\nA core of %.1f GB is read in %.2f s, in %.0f MB of memory."
                .formatted(
                        Files.size(huge) / 1e9, race.ourSeconds(), Race.median(race.ours(), Race.Run::peakMegabytes)));
    }
}
