package org.dwarfline.bench;

import static org.dwarfline.bench.Race.median;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.dwarfline.bench.Race.Run;
import org.dwarfline.testing.Tools;

/** Addresses through addr2line. */
final class LookUps extends Part {
    private static final List<String> SLOW_PEERS = List.of(
            "llvm-symbolizer --no-debuginfod --output-style=GNU --no-demangle -f -i -e",
            "addr2line -f -i -e",
            "eu-addr2line -f -i -e");

    @Override
    void measure() throws IOException {
        wholeProcesses();
        startUp();
    }

    private void wholeProcesses() throws IOException {
        line(
                "| file | addresses | dwarfline | gimli | llvm-symbolizer | binutils | elfutils | peak MB, ours / gimli |");
        line("|---|--:|--:|--:|--:|--:|--:|--:|");
        for (String name : List.of("libc", "python", "vmlinux", "rados", "libjvm")) {
            Set<String> tooSlow = new HashSet<>();
            for (int count : List.of(1, 100_000, 1_000_000)) {
                row(name, count, tooSlow);
            }
        }
    }

    private void row(String name, int count, Set<String> tooSlow) throws IOException {
        Path file = corpus.resolve(name);
        Path input = corpus.resolve(name + "." + count);
        List<String> ours = Tools.words(OURS, file);
        List<String> gimliCommand =
                List.of(corpus.resolve("gimli-addr2line").toString(), "-f", "-i", "-e", file.toString());
        Race gimli = Race.toTheEnd(ours, input, gimliCommand, input, 5);
        StringBuilder others = new StringBuilder();
        for (String peer : SLOW_PEERS) {
            Optional<Race> race = quick || tooSlow.contains(peer)
                    ? Optional.empty()
                    : Race.run(ours, Tools.words(peer, file), input, 3);
            if (race.isEmpty()) {
                tooSlow.add(peer);
            }
            others.append(race.map(won -> "%.2fx".formatted(won.speedUp()))
                            .orElse(quick ? "" : "over " + Race.LIMIT_SECONDS + " s"))
                    .append(" | ");
        }
        line("| %s | %,d | %.2f s | **%.2fx** | %s%.0f / %.0f = %.2f |"
                .formatted(
                        name,
                        count,
                        median(gimli.ours(), Run::seconds),
                        gimli.speedUp(),
                        others,
                        median(gimli.ours(), Run::peakMegabytes),
                        median(gimli.theirs(), Run::peakMegabytes),
                        median(gimli.ours(), Run::peakMegabytes) / median(gimli.theirs(), Run::peakMegabytes)));
    }

    private void startUp() throws IOException {

        Race race = Race.run(Tools.words(OURS, corpus.resolve("python")), HELLO, corpus.resolve("python.1"), 20)
                .orElseThrow();
        line("\nOne address in python takes %.1f times as long as a Java hello-world (%.0f ms)."
                .formatted(1 / race.speedUp(), 1000 * median(race.theirs(), Run::seconds)));
    }
}
