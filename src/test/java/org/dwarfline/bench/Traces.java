package org.dwarfline.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.testing.Tools;

/** A function trace of half a million events, and one ten times as long. */
final class Traces extends Part {
    @Override
    void measure() throws IOException {
        Path recorded = corpus.resolve("lttng");
        if (!Files.exists(recorded.resolve("huge/trace"))) {
            Tools.run("bash testdata/lttng/record.sh", recorded, "big", "huge");
        }
        Path big = recorded.resolve("big/trace");
        Path huge = recorded.resolve("huge/trace");
        line(
                "| function trace at 10,101 addresses | dwarfline | memory | against `babeltrace2` with no debug information |");
        line("|---|--:|--:|--:|");
        for (String format : List.of("text", "jsonl")) {
            row("505,000 events, " + format, format, big, 7);
            row("5,050,000 events, " + format, format, huge, 3);
        }
        Race enriched = race(Tools.words(LAUNCHER + " trace", big), Tools.words("babeltrace2 --debug-info", big), 3);
        List<String> program = Tools.words(
                "java --enable-native-access=ALL-UNNAMED -cp target/test-classes:target/dwarfline/lib/*",
                TraceIteration.class.getName(),
                huge);
        Race library = race(program, Tools.words(LAUNCHER + " trace", huge), 3);
        line("\nOn the short trace, the text comes **%.0f times** as fast as that of `babeltrace2 --debug-info`."
                .formatted(enriched.speedUp()));
        line("A Java program with default options iterates the long one in %.2f s, at %.2f times the command's speed."
                .formatted(library.ourSeconds(), library.speedUp()));
    }

    private void row(String name, String format, Path trace, int rounds) throws IOException {
        Race race = race(
                Tools.words(LAUNCHER + " trace --format " + format, trace), Tools.words("babeltrace2", trace), rounds);
        line("| %s | %.2f s | %.0f MB | **%.2fx** |"
                .formatted(name, race.ourSeconds(), Race.median(race.ours(), Race.Run::peakMegabytes), race.speedUp()));
    }

    private static Race race(List<String> ours, List<String> theirs, int rounds) throws IOException {
        return Race.toTheEnd(ours, NO_INPUT, theirs, NO_INPUT, rounds);
    }
}
