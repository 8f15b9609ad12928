package org.dwarfline.bench;

import static org.dwarfline.bench.Race.median;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.dwarfline.bench.Race.Run;
import org.dwarfline.testing.Tools;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Measures everything in docs/performance.md, and rewrites the part between its markers. */
public final class Report {
    private static final Path PAGE = Path.of("docs/performance.md");
    private static final String START = "<!-- scripts/bench writes from here -->\n";
    private static final String END = "<!-- to here -->";
    private static final String LAUNCHER = "target/dwarfline/bin/dwarfline";
    private static final List<String> HELLO = Tools.words("java -cp target/test-classes", HelloWorld.class.getName());
    private static final String OURS = LAUNCHER + " addr2line -f -i -e";
    private static final List<String> SLOW_PEERS = List.of(
            "llvm-symbolizer-19 --no-debuginfod --output-style=GNU --no-demangle -f -i -e",
            "addr2line -f -i -e",
            "eu-addr2line -f -i -e");

    private final Path corpus;
    private final boolean quick;
    private final StringBuilder text = new StringBuilder();

    private Report(Path corpus, boolean quick) {
        this.corpus = corpus;
        this.quick = quick;
    }

    public static void main(String[] args) throws IOException, RunnerException {
        Locale.setDefault(Locale.ROOT);
        Report report = new Report(Path.of(args[0]), List.of(args).contains("--quick"));
        report.wholeProcesses();
        report.startUp();
        report.warmLookUps();
        report.packagings();
        report.indexes();
        report.reverseQueries();
        if (!report.quick) {
            String page = Files.readString(PAGE);
            Files.writeString(
                    PAGE,
                    page.substring(0, page.indexOf(START) + START.length())
                            + report.text
                            + page.substring(page.indexOf(END)));
        }
    }

    private void line(String line) {
        System.out.println(line);
        text.append(line).append('\n');
    }

    private void wholeProcesses() throws IOException {
        line(
                "| file | addresses | dwarfline | gimli | llvm-symbolizer | binutils | elfutils | peak MB, ours / gimli |");
        line("|---|--:|--:|--:|--:|--:|--:|--:|");
        for (String name : List.of("libc", "python", "vmlinux", "libjvm")) {
            Set<String> tooSlow = new HashSet<>();
            for (int count : List.of(1, 100_000, 1_000_000)) {
                row(name, count, tooSlow);
            }
        }
    }

    private void row(String name, int count, Set<String> tooSlow) throws IOException {
        Path file = corpus.resolve(name);
        Path input = corpus.resolve(name + "." + count);
        List<String> ours = Tools.words(OURS, file);
        List<String> gimliCommand =
                List.of(corpus.resolve("gimli-addr2line").toString(), "-f", "-i", "-e", file.toString());
        Race gimli = Race.toTheEnd(ours, input, gimliCommand, input, 5);
        StringBuilder others = new StringBuilder();
        for (String peer : SLOW_PEERS) {
            Optional<Race> race = quick || tooSlow.contains(peer)
                    ? Optional.empty()
                    : Race.run(ours, Tools.words(peer, file), input, 3);
            if (race.isEmpty()) {
                tooSlow.add(peer);
            }
            others.append(race.map(won -> "%.2fx".formatted(won.speedUp()))
                            .orElse(quick ? "" : "over " + Race.LIMIT_SECONDS + " s"))
                    .append(" | ");
        }
        line("| %s | %,d | %.2f s | **%.2fx** | %s%.0f / %.0f |"
                .formatted(
                        name,
                        count,
                        median(gimli.ours(), Run::seconds),
                        gimli.speedUp(),
                        others,
                        median(gimli.ours(), Run::peakMegabytes),
                        median(gimli.theirs(), Run::peakMegabytes)));
    }

    private void startUp() throws IOException {

        Race race = Race.run(Tools.words(OURS, corpus.resolve("python")), HELLO, corpus.resolve("python.1"), 21)
                .orElseThrow();
        line("\nOne address in python takes %.1f times as long as a Java hello-world (%.0f ms)."
                .formatted(1 / race.speedUp(), 1000 * median(race.theirs(), Run::seconds)));
    }

    private void packagings() throws IOException {
        line("\n| debug information, 100,000 addresses | time, against the same program built whole |");
        line("|---|--:|");
        packaging("2,000 `.dwo` files", "dwo", "whole");
        packaging("a `.dwp` of those", "dwp", "whole");
        packaging("python after dwz", "dwz", "python");
    }

    private void packaging(String label, String name, String whole) throws IOException {
        Race race = Race.run(
                        Tools.words(OURS, corpus.resolve(whole)),
                        Tools.words(OURS, corpus.resolve(name)),
                        corpus.resolve(whole + ".100000"),
                        7)
                .orElseThrow();
        line("| %s | %.2fx |".formatted(label, race.speedUp()));
    }

    private void indexes() throws IOException {
        line(
                "\n| index, beside llvm-gsymutil | building | its memory, ours / theirs | 1,000,000 addresses | one address, in hello-worlds | size, ours / theirs |");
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
                    Tools.words("llvm-gsymutil-19 --quiet", "--convert=" + file, "--out-file=" + theirs),
                    one,
                    3);
            Path theirMany = Files.write(
                    Path.of("target/gsym-requests"),
                    Files.readAllLines(many).stream()
                            .map(address -> address + " " + theirs)
                            .toList());
            Race lookUps = Race.toTheEnd(
                    Tools.words(OURS, ours),
                    many,
                    Tools.words("llvm-gsymutil-19 --addresses-from-stdin"),
                    theirMany,
                    3);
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

    /** The queries are the first 10,000 distinct lines, and functions, that random addresses fall in. */
    private void reverseQueries() throws IOException {
        Path file = corpus.resolve("libjvm");
        List<String> answers = Tools.feed(
                        Files.readString(corpus.resolve("libjvm.100000")), LAUNCHER + " addr2line -fCse", file)
                .lines()
                .toList();
        List<String> find = Tools.words(LAUNCHER + " find -e", file);
        line("");
        for (int kind = 1; kind >= 0; kind--) {
            List<String> queries = IntStream.iterate(kind, i -> i < answers.size(), i -> i + 2)
                    .mapToObj(i -> answers.get(i).replaceFirst(" \\(discriminator.*", ""))
                    .filter(query -> !query.contains("?"))
                    .distinct()
                    .limit(10_000)
                    .toList();
            Path one = Files.write(Path.of("target/one-query"), queries.subList(0, 1));
            Race race = Race.toTheEnd(find, one, find, Files.write(Path.of("target/queries"), queries), 3);
            line("In libjvm, `find` takes %.2f times as long for 10,000 %s as for one."
                    .formatted(race.speedUp(), kind == 1 ? "lines" : "names"));
            if (kind == 1) {
                Race gdb = Race.toTheEnd(
                        find, one, Tools.words("gdb -nx -batch -ex", "info line " + queries.get(0), file), one, 3);
                line("For one line it is %.2f times as fast as gdb's `info line`.".formatted(gdb.speedUp()));
            }
        }
    }

    private void warmLookUps() throws RunnerException {
        double one = lookUpsPerSecond(1);
        double two = lookUpsPerSecond(2);
        line("\nIn process, with tables warm, one thread resolves %.2f million random addresses of libjvm a second."
                .formatted(one / 1e6));
        line("Two threads resolve %.2f times as many.".formatted(two / one));
    }

    private double lookUpsPerSecond(int threads) throws RunnerException {
        return new Runner(new OptionsBuilder()
                        .include(WarmLookUp.class.getName())
                        .param("file", corpus.resolve("libjvm").toString())
                        .param("addressList", corpus.resolve("libjvm.1000000").toString())
                        .threads(threads)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle()
                .getPrimaryResult()
                .getScore();
    }
}
