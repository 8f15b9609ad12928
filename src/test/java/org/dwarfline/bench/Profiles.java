package org.dwarfline.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.testing.Tools;

/** Recordings of Python with copies of its stack, and of a small C++ program with call chains. */
final class Profiles extends Part {
    @Override
    void measure() throws IOException {
        line("| recording | samples | dwarfline | against | | memory | with a tenth of the samples |");
        line("|---|--:|--:|---|--:|--:|--:|");
        row("Python, `--call-graph dwarf`", "dwarf", "perf script --inline");
        row("C++, `-g`", "chains", "perf script");
    }

    private void row(String title, String name, String peer) throws IOException {
        Path data = corpus.resolve("profiles", name + ".1");
        List<String> ours = Tools.words(LAUNCHER + " profile", data);
        int rounds = quick ? 1 : 5;
        Race race = Race.toTheEnd(ours, NO_INPUT, Tools.words(peer + " -i", data), NO_INPUT, rounds);
        Race shorter = Race.toTheEnd(
                Tools.words(LAUNCHER + " profile", data.resolveSibling(name + ".10")),
                NO_INPUT,
                ours,
                NO_INPUT,
                rounds);
        line("| %s | %,d | %.2f s | `%s` | **%.1fx** | %.0f MB | %.0f MB |"
                .formatted(
                        title,
                        Tools.run("perf script -G -F pid -i", data).lines().count(),
                        race.ourSeconds(),
                        peer,
                        race.speedUp(),
                        Race.median(shorter.theirs(), Race.Run::peakMegabytes),
                        Race.median(shorter.ours(), Race.Run::peakMegabytes)));
    }
}
