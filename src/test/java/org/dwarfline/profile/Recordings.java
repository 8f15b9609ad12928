package org.dwarfline.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.dwarfline.testing.Tools.Result;

/** Records the programs of testdata/profile, and runs the command on them. */
public final class Recordings {
    /** Enough for some hundreds of samples. */
    static final int ROUNDS = 3000;

    private Recordings() {}

    public static Fixture work() {
        return Fixture.compile("g++ -g -O2 -fno-omit-frame-pointer testdata/profile/work.cc");
    }

    /** perf, with its cache beside the recording. */
    static String perf(Path data) {
        return "perf --buildid-dir " + data.resolveSibling("cache");
    }

    /** Returns what the program printed. */
    public static String record(Path data, String flags, Object... command) {
        return Tools.run(perf(data) + " record -q --no-bpf-event " + flags + " -o " + data + " --", command)
                .strip();
    }

    /** A recording of {@link #work} with call chains. */
    static Path chains(Path folder) {
        Path data = folder.resolve("perf.data");
        record(data, "-e cpu-clock:u -g", work().path(), ROUNDS);
        return data;
    }

    /** A recording of Spin.java by async-profiler. */
    public static Path jfr(Path folder, Path library) throws IOException {
        Path agent = folder.resolve("agent.so");
        String platform = System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64";
        try (InputStream in = Recordings.class.getResourceAsStream("/linux-" + platform + "/libasyncProfiler.so")) {
            Files.copy(in, agent);
        }
        Path recording = folder.resolve("profile.jfr");
        Tools.run("javac -J-XX:TieredStopAtLevel=1 testdata/profile/Spin.java -d", folder);
        Tools.run(
                "java -agentpath:" + agent + "=start,event=itimer,interval=1ms,features=pcaddr,file=" + recording
                        + " -cp",
                folder,
                "Spin",
                library,
                150_000);
        Files.delete(agent);
        return recording;
    }

    /** The command, which must succeed. */
    static Result profile(String flags, Object... further) {
        Result result = Commands.run("", "profile " + flags, further);
        assertThat(result.status()).as(result.err()).isZero();
        return result;
    }

    static Map<String, Long> folded(Result result) {
        return result.out()
                .lines()
                .collect(Collectors.toMap(
                        line -> StringUtils.substringBeforeLast(line, " "),
                        line -> Long.valueOf(StringUtils.substringAfterLast(line, " "))));
    }

    /** The weight of the stacks in which the pattern is found. */
    static long weight(Result result, String pattern) {
        Predicate<String> matches = Pattern.compile(pattern).asPredicate();
        return folded(result).entrySet().stream()
                .filter(stack -> matches.test(stack.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    static long numberIn(String text, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(text);
        assertThat(found.find()).as("%s in %s", pattern, text).isTrue();
        return Long.parseLong(found.group(1));
    }

    /** The sum of the periods of the samples that perf script prints. */
    static long periods(Path data, String flags) {
        return Tools.run(perf(data) + " script -G -F period " + flags + " -i", data)
                .lines()
                .mapToLong(line -> Long.parseLong(line.strip()))
                .sum();
    }

    /** The lines of each sample's call chain, innermost first. */
    static List<List<String>> script(Path data, String flags) {
        return Arrays.stream(
                        Tools.run(perf(data) + " script " + flags + " -i", data).split("\n\n"))
                .map(sample -> sample.strip().lines().map(String::strip).toList())
                .filter(lines -> !lines.isEmpty())
                .toList();
    }
}
