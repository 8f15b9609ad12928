package org.dwarfline.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.dwarfline.testing.Tools;

/** Lines and names to addresses. */
final class Queries extends Part {

    /** The queries are the first 10,000 distinct lines, and functions, that random addresses fall in. */
    @Override
    void measure() throws IOException {
        Path file = corpus.resolve("libjvm");
        List<String> answers = Tools.feed(
                        Files.readString(corpus.resolve("libjvm.100000")), LAUNCHER + " addr2line -fCse", file)
                .lines()
                .toList();
        List<String> find = Tools.words(LAUNCHER + " find -e", file);
        for (int kind = 1; kind >= 0; kind--) {
            List<String> queries = IntStream.iterate(kind, i -> i < answers.size(), i -> i + 2)
                    .mapToObj(i -> answers.get(i).replaceFirst(" \\(discriminator.*", ""))
                    .filter(query -> !query.contains("?"))
                    .distinct()
                    .limit(10_000)
                    .toList();
            Path one = Files.write(Path.of("target/one-query"), queries.subList(0, 1));
            Race race = Race.toTheEnd(find, one, find, Files.write(Path.of("target/queries"), queries), 3);
            line("In libjvm, `find` takes %.2f s for one %s, and %.2f times as long for 10,000."
                    .formatted(race.ourSeconds(), kind == 1 ? "line" : "name", race.speedUp()));
            if (kind == 1) {
                Race gdb = Race.toTheEnd(
                        find, one, Tools.words("gdb -nx -batch -ex", "info line " + queries.get(0), file), one, 3);
                line("For one line it is %.2f times as fast as gdb's `info line`.".formatted(gdb.speedUp()));
            }
        }
    }
}
