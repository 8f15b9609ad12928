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
        List<String> ours = Tools.words(LAUNCHER + " trace", big);
        Race enriched = race(ours, Tools.words("babeltrace2 --debug-info", big), 3);
        Race plain = race(ours, Tools.words("babeltrace2", big), 7);
        Race json = race(Tools.words(LAUNCHER + " trace --format jsonl", big), ours, 3);
        Race longer = race(Tools.words(LAUNCHER + " trace", recorded.resolve("huge/trace")), ours, 3);
        line("| 505,000 events at 10,101 addresses | dwarfline | `babeltrace2 --debug-info` | `babeltrace2` alone |");
        line("|---|--:|--:|--:|");
        line("| text | %.2f s | **%.1fx** | %.2fx |"
                .formatted(enriched.ourSeconds(), enriched.speedUp(), plain.speedUp()));
        line(
                "\nJSON takes %.2f s. A trace ten times as long takes %.1f times as long, and %.0f MB of memory against %.0f."
                        .formatted(
                                json.ourSeconds(),
                                1 / longer.speedUp(),
                                Race.median(longer.ours(), Race.Run::peakMegabytes),
                                Race.median(longer.theirs(), Race.Run::peakMegabytes)));
    }

    private static Race race(List<String> ours, List<String> theirs, int rounds) throws IOException {
        return Race.toTheEnd(ours, NO_INPUT, theirs, NO_INPUT, rounds);
    }
}
