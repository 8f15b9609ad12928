package org.dwarfline.bench;

import static org.dwarfline.bench.Race.median;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.bench.Race.Run;
import org.dwarfline.testing.Tools;

/** Building and reading indexes. */
final class Indexes extends Part {

    @Override
    void measure() throws IOException {
        line(
                "| index, beside llvm-gsymutil | building | its memory, ours / theirs | 1,000,000 addresses | one address, in hello-worlds | size, ours / theirs |");
        line("|---|--:|--:|--:|--:|--:|");
        for (String name : List.of("vmlinux", "libjvm")) {
            Path file = corpus.resolve(name);
            Path ours = Path.of("target", name + ".dwarfline");
            Path theirs = Path.of("target", name + ".gsym");
            Path one = corpus.resolve(name + ".1");
            Path many = corpus.resolve(name + ".1000000");
            Race building = Race.toTheEnd(
                    Tools.words(LAUNCHER + " index -o", ours, file),
                    one,
                    Tools.words("llvm-gsymutil --quiet", "--convert=" + file, "--out-file=" + theirs),
                    one,
                    3);
            Path theirMany = Files.write(
                    Path.of("target/gsym-requests"),
                    Files.readAllLines(many).stream()
                            .map(address -> address + " " + theirs)
                            .toList());
            Race lookUps = Race.toTheEnd(
                    Tools.words(OURS, ours), many, Tools.words("llvm-gsymutil --addresses-from-stdin"), theirMany, 3);
            Race single = Race.toTheEnd(Tools.words(OURS, ours), one, HELLO, one, 11);
            line("| %s | %.2fx | %.2f | %.2fx | %.1f | %.2f |"
                    .formatted(
                            name,
                            building.speedUp(),
                            median(building.ours(), Run::peakMegabytes) / median(building.theirs(), Run::peakMegabytes),
                            lookUps.speedUp(),
                            1 / single.speedUp(),
                            (double) Files.size(ours) / Files.size(theirs)));
        }
    }
}
