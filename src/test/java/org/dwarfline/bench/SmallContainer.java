package org.dwarfline.bench;

import static org.dwarfline.bench.Race.median;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.dwarfline.testing.Tools;

/** A batch over eight modules that do not fit in memory together, in a JVM that is told that it has 512 MiB. */
final class SmallContainer extends Part {
    private static final List<String> MODULES =
            List.of("libjvm", "vmlinux", "rados", "python", "libc", "gsl", "rust", "go");
    private static final String FREE = LAUNCHER + " batch";
    private static final String CRAMPED = "env DWARFLINE_JAVA_OPTS=-XX:MaxRAM=512m " + FREE;

    @Override
    void measure() throws IOException {
        List<String> lines = new ArrayList<>();
        for (String name : MODULES) {
            for (String address : Files.readAllLines(corpus.resolve(name + ".100000"))) {
                lines.add("{\"module\":\"%s\",\"address\":\"%s\"}".formatted(corpus.resolve(name), address));
            }
        }
        Collections.shuffle(lines, new Random(1));
        Path records = Files.write(Path.of("target/eight-modules.jsonl"), lines);
        if (!digest(CRAMPED, records).equals(digest(FREE, records))) {
            throw new IOException("the output depends on the memory");
        }
        Race race = Race.toTheEnd(Tools.words(FREE), records, Tools.words(CRAMPED), records, 4);
        line("| %,d shuffled records over eight modules | time | peak MiB |".formatted(lines.size()));
        line("|---|--:|--:|");
        line("| with all of the machine's memory | %.2f s | %.0f |"
                .formatted(race.ourSeconds(), median(race.ours(), Race.Run::peakMegabytes)));
        line("| under `-XX:MaxRAM=512m`, with the same output | %.2f times as long | %.0f |"
                .formatted(race.speedUp(), median(race.theirs(), Race.Run::peakMegabytes)));
    }

    private static String digest(String command, Path records) {
        return Tools.run("bash -o pipefail -c", command + " \"$0\" | cksum", records);
    }
}
