package org.dwarfline.bench;

import static org.dwarfline.bench.Race.median;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.testing.Tools;

/** The library in a JVM with default options: on its first file, and once its code is warm. */
final class Library extends Part {
    /** With the jars as Maven gives them to a user, and not the command line's. */
    static final String USER = "java --enable-native-access=ALL-UNNAMED -cp"
            + " target/test-classes:target/dwarfline/lib/dwarfline.jar:target/dependency/* "
            + LibraryUser.class.getName();

    private static final int JVMS = 3;
    private static final int WARM_UP_ROUNDS = 6;
    private static final int WARM_ROUNDS = 3;

    @Override
    void measure() throws IOException {
        line("| the library, 100,000 addresses | gimli | a whole new JVM | its first file | once the code is warm |");
        line("|---|--:|--:|--:|--:|");
        for (String name : List.of("libc", "python", "vmlinux", "rados", "libjvm")) {
            Path file = corpus.resolve(name);
            Path input = corpus.resolve(name + ".100000");
            List<String> gimli =
                    List.of(corpus.resolve("gimli-addr2line").toString(), "-f", "-i", "-e", file.toString());
            Race whole = Race.toTheEnd(Tools.words(USER, file), input, gimli, input, 4);
            List<String> first = new ArrayList<>();
            List<String> warm = new ArrayList<>();
            for (int jvm = 0; jvm < JVMS; jvm++) {
                List<String> rounds = Tools.feed(Files.readString(input), USER, file, WARM_UP_ROUNDS + WARM_ROUNDS)
                        .lines()
                        .toList();
                first.add(rounds.getFirst());
                warm.addAll(rounds.subList(WARM_UP_ROUNDS, rounds.size()));
            }
            double theirs = median(whole.theirs(), Race.Run::seconds);
            line("| %s | %.2f s | %.2fx | **%.2fx** | **%.2fx** |"
                    .formatted(
                            name,
                            theirs,
                            whole.speedUp(),
                            theirs / median(first, Double::parseDouble),
                            theirs / median(warm, Double::parseDouble)));
        }
    }
}
