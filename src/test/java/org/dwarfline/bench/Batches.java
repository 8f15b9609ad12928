package org.dwarfline.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dwarfline.testing.Tools;

/** A million records through batch, with all the memory that it would like, and with a quarter. */
final class Batches extends Part {
    @Override
    void measure() throws IOException {
        line(
                "| 1,000,000 records over 200 modules | dwarfline | llvm-symbolizer, JSON | with a quarter of the budget | peak MB: ours, with a quarter, LLVM |");
        line("|---|--:|--:|--:|--:|");
        for (String name : List.of("all", "small")) {
            Path records = corpus.resolve("jobs/" + name + ".jsonl");
            List<String> ours = Tools.words(LAUNCHER + " batch");
            Race llvm = Race.toTheEnd(
                    ours,
                    records,
                    Tools.words("llvm-symbolizer --no-debuginfod --output-style=JSON"),
                    corpus.resolve("jobs/" + name + ".llvm"),
                    3);
            Tools.Result free = digest(records, "");
            String quarter =
                    " --memory " + Long.parseLong(free.err().replaceFirst("(?s).*up to (\\d+) MiB.*", "$1")) / 4 + "m";
            if (!digest(records, quarter).out().equals(free.out())) {
                throw new IOException("the output depends on the budget");
            }
            Race cramped = Race.toTheEnd(ours, records, Tools.words(LAUNCHER + " batch" + quarter), records, 3);
            line("| %s libjvm | %.2f s | **%.2fx** | %.2f times as long | %.0f, %.0f, %.0f |"
                    .formatted(
                            name.equals("all") ? "with" : "without",
                            llvm.ourSeconds(),
                            llvm.speedUp(),
                            cramped.speedUp(),
                            Race.median(llvm.ours(), Race.Run::peakMegabytes),
                            Race.median(cramped.theirs(), Race.Run::peakMegabytes),
                            Race.median(llvm.theirs(), Race.Run::peakMegabytes)));
        }
    }

    private static Tools.Result digest(Path records, String flags) {
        return Tools.attempt(
                Map.of(), "", Tools.words("sh -c", LAUNCHER + " batch" + flags + " \"$0\" | cksum", records));
    }
}
