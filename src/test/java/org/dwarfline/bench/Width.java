package org.dwarfline.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.dwarfline.testing.Tools;

/** Every feature beside its best peer, on files that nothing was tuned on. */
final class Width extends Part {
    private static final List<String> FILES = List.of("gsl", "rust", "go", "rados", "giant");
    private static final String LLVM = "llvm-symbolizer --no-debuginfod";
    private static final double SLOW_SECONDS = 2;
    private static final int LIMIT_SECONDS = 30;

    private final Map<String, StringBuilder> rows = new LinkedHashMap<>();

    @Override
    void measure() throws IOException {
        for (String name : FILES) {
            measure(corpus.resolve(name));
        }
        line("| feature | peer | " + String.join(" | ", FILES) + " |");
        line("|---|---|" + "--:|".repeat(FILES.size()));
        rows.forEach((label, cells) -> line("| " + label + " |" + cells));
    }

    private void measure(Path file) throws IOException {
        Path one = Path.of(file + ".1");
        Path some = Path.of(file + ".100000");
        Path many = Path.of(file + ".1000000");
        String gimli = corpus.resolve("gimli-addr2line") + " -e " + file;
        String drop = LAUNCHER + " llvm-symbolizer";
        race("`addr2line`, one address | gimli", OURS + " " + file, one, gimli + " -f -i", one);
        double forSome = race("`addr2line` | gimli", OURS + " " + file, some, gimli + " -f -i", some);
        double forMany = race("`addr2line`, 1,000,000 | gimli", OURS + " " + file, many, gimli + " -f -i", many);
        cell("its time for ten times the addresses | ", "%.1f times".formatted(forMany / forSome));
        race(
                "pure Java | gimli, lines only",
                "env DWARFLINE_NATIVE=off " + LAUNCHER + " addr2line -e " + file,
                some,
                gimli,
                some);
        String library = Library.USER + " " + file;
        race("the library, in a new JVM | gimli", library, some, gimli + " -f -i", some);
        race("`symbolize` | gimli, demangling", LAUNCHER + " symbolize -e " + file, some, gimli + " -f -i -C", some);
        race("`llvm-symbolizer` | LLVM", drop + " -e " + file, some, LLVM + " -e " + file, some);
        String variable = Tools.run("llvm-nm -P", file)
                .lines()
                .map(row -> row.split(" ", -1))
                .filter(row -> row[1].matches("[bBdDV]") && !row[3].equals("0"))
                .findFirst()
                .orElseThrow()[2];
        Path data = rewritten(one, address -> "DATA 0x" + variable);
        race("a variable | LLVM", drop + " -e " + file, data, LLVM + " -e " + file, data);
        Path records = rewritten(some, address -> "{\"module\":\"%s\",\"address\":\"%s\"}".formatted(file, address));
        race("`batch` | LLVM, JSON", LAUNCHER + " batch", records, LLVM + " --output-style=JSON -e " + file, some);
        race(
                "`index` | gsymutil",
                LAUNCHER + " index -o target/width.index " + file,
                one,
                "llvm-gsymutil --quiet --out-file=target/width.gsym --convert=" + file,
                one);
        String line = Tools.feed(
                        String.join("\n", Files.readAllLines(some).subList(0, 100)), LAUNCHER + " addr2line -se", file)
                .lines()
                .filter(place -> place.matches("\\S+:\\d+"))
                .findFirst()
                .orElseThrow();
        race(
                "`find`, one line | gdb",
                LAUNCHER + " find -e " + file + " " + line,
                one,
                "gdb -nx -batch " + file + " -x " + rewritten(one, address -> "info line " + line),
                one);
    }

    private static Path rewritten(Path addresses, UnaryOperator<String> request) throws IOException {
        return Files.write(
                Path.of("target/width-requests"),
                Files.readAllLines(addresses).stream().map(request).toList());
    }

    /** Returns our seconds. */
    private double race(String label, String ours, Path ourInput, String theirs, Path theirInput) throws IOException {
        Optional<Race> race = Race.run(Tools.words(ours), ourInput, Tools.words(theirs), theirInput, 1, LIMIT_SECONDS);
        if (race.isPresent() && race.get().theirs().get(0).seconds() < SLOW_SECONDS) {
            race = Optional.of(Race.toTheEnd(Tools.words(ours), ourInput, Tools.words(theirs), theirInput, 3));
        }
        double seconds = race.isPresent()
                ? race.get().ourSeconds()
                : Race.toTheEnd(Tools.words(ours), ourInput, List.of("true"), NO_INPUT, 1)
                        .ourSeconds();
        cell(
                label,
                race.map(won -> "%.2fx".formatted(won.speedUp()))
                        .orElse("over %.0fx".formatted(Math.floor(LIMIT_SECONDS / seconds))));
        return seconds;
    }

    private void cell(String label, String text) {
        rows.computeIfAbsent(label, first -> new StringBuilder())
                .append(' ')
                .append(text)
                .append(" |");
    }
}
