package org.dwarfline.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.testing.Tools;

/** Logs through symbolize. */
final class Backtraces extends Part {
    @Override
    void measure() throws IOException {
        Path jobs = corpus.resolve("jobs");
        List<String> ours = Tools.words(LAUNCHER + " symbolize --debug-dir", jobs);
        List<String> llvm = Tools.words("llvm-symbolizer --no-debuginfod --filter-markup --debug-file-directory", jobs);
        line("| 100,000 frames over 20 modules | dwarfline | `llvm-symbolizer --filter-markup` |");
        line("|---|--:|--:|");
        for (String name : List.of("all", "small")) {
            Path log = jobs.resolve(name + ".markup");
            Race race = Race.toTheEnd(ours, log, llvm, log, 5);
            line("| %s libjvm | %.2f s | **%.2fx** |"
                    .formatted(name.equals("all") ? "with" : "without", race.ourSeconds(), race.speedUp()));
        }
        Path log = jobs.resolve("quiet.log");
        Race race = Race.toTheEnd(ours, log, List.of("cat"), log, 3);
        line("\nA log of 1 GB with no frames passes at %.0f MB/s, in %.0f MB of memory."
                .formatted(
                        Files.size(log) / 1e6 / race.ourSeconds(), Race.median(race.ours(), Race.Run::peakMegabytes)));
    }
}
