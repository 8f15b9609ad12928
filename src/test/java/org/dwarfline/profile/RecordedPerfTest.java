package org.dwarfline.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.profile.Recordings.ROUNDS;
import static org.dwarfline.profile.Recordings.numberIn;
import static org.dwarfline.profile.Recordings.periods;
import static org.dwarfline.profile.Recordings.profile;
import static org.dwarfline.profile.Recordings.record;
import static org.dwarfline.profile.Recordings.weight;
import static org.dwarfline.profile.Recordings.work;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.Symbolizer;
import org.dwarfline.cli.Commands;
import org.dwarfline.model.Frame;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.dwarfline.testing.Tools.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real recordings, against perf and llvm-symbolizer. */
class RecordedPerfTest {
    private static final String HOT = "main;(mill::descend;)*mill::grind;mill::Stone::turn_\\[i]";

    @TempDir
    Path folder;

    private Path data() {
        return folder.resolve("perf.data");
    }

    /** Counts the samples by the frames that pass the filter, innermost first. */
    private static Map<List<String>, Long> stacksOf(Path data, String module, Function<Frame, String> shown)
            throws IOException {
        try (Symbolizer symbolizer = Symbolizer.create()) {
            return Profile.reader(symbolizer)
                    .add(data)
                    .resolve()
                    .stacks()
                    .collect(Collectors.groupingBy(
                            stack -> stack.sites().stream()
                                    .filter(site -> site.module().equals(module))
                                    .flatMap(site -> site.frames().stream())
                                    .map(shown)
                                    .toList(),
                            Collectors.summingLong(Profile.Stack::samples)));
        }
    }

    @Test
    void callChainsAreThoseOfLlvmSymbolizer() throws IOException {
        Path data = Recordings.chains(folder);
        Map<Long, List<String>> answers = new HashMap<>();
        Map<List<String>, Long> expected = new HashMap<>();
        for (List<String> sample : Recordings.script(data, "-F ip,dso")) {
            List<String> frames = new ArrayList<>();
            for (int i = 0; i < sample.size(); i++) {
                if (sample.get(i).endsWith(work().path() + ")")) {
                    // perf prints offsets, which in this file are its addresses.
                    long address = Long.parseLong(StringUtils.substringBefore(sample.get(i), " "), 16) - Math.min(i, 1);
                    frames.addAll(answers.computeIfAbsent(address, RecordedPerfTest::llvmLines));
                }
            }
            expected.merge(frames, 1L, Long::sum);
        }
        assertThat(stacksOf(
                        data,
                        work().path().toString(),
                        frame -> frame.location() == null
                                ? "0"
                                : "" + frame.location().line()))
                .isEqualTo(expected);
        assertThat(expected.keySet()).anyMatch(frames -> frames.size() >= 5);
    }

    private static List<String> llvmLines(long address) {
        return Tools.run("llvm-symbolizer --functions=none --obj", work().path(), address)
                .strip()
                .lines()
                .map(line -> line.split(":", -1)[1])
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "g++ -g -O2 testdata/profile/work.cc",
                "clang++ -g -O2 testdata/profile/work.cc",
                "rustc -g -O testdata/profile/work.rs"
            })
    void unwoundStacksAreThoseOfPerf(String compiler) throws IOException {
        Fixture program = Fixture.compile(compiler);
        record(data(), "-e cpu-clock:u -F 2000 --call-graph dwarf", program.path(), ROUNDS);
        // perf prints each inlined call as a frame with the address of the function that it is in.
        Map<List<String>, Long> expected = new HashMap<>();
        for (List<String> sample : Recordings.script(data(), "--inline --no-demangle -F ip,sym")) {
            expected.merge(
                    sample.stream()
                            .map(line -> StringUtils.substringAfter(line, " ").replace(" (inlined)", ""))
                            .toList(),
                    1L,
                    Long::sum);
        }
        Map<List<String>, Long> actual =
                stacksOf(data(), program.path().toString(), frame -> String.valueOf(frame.linkageName()));
        assertThat(inGrind(actual)).isEqualTo(inGrind(expected)).isNotEmpty();
        assertThat(reachingMain(actual)).isGreaterThanOrEqualTo(reachingMain(expected));
    }

    /** From main on. Before it are the C library's functions, which have several names each. */
    private static Map<List<String>, Long> inGrind(Map<List<String>, Long> stacks) {
        return stacks.entrySet().stream()
                .filter(stack -> stack.getKey().toString().contains("grind"))
                .collect(Collectors.groupingBy(
                        stack -> stack.getKey().subList(0, stack.getKey().indexOf("main") + 1),
                        Collectors.summingLong(Map.Entry::getValue)));
    }

    private static long reachingMain(Map<List<String>, Long> stacks) {
        return stacks.entrySet().stream()
                .filter(stack -> stack.getKey().contains("main"))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-g",
                "-g -z",
                "-g --buildid-mmap",
                "-g -c 100000 -m 1 -d --sample-cpu",
                "--call-graph dwarf,2048 -z"
            })
    void weightsAddUpToThoseOfPerfReport(String flags) {
        record(data(), "-e cpu-clock:u " + flags, work().path(), ROUNDS);
        String report = Tools.run(Recordings.perf(data()) + " report --stdio -g none --no-children -s pid -i", data());
        Result result = profile("", data());
        assertThat(weight(result, "")).isEqualTo(numberIn(report, "Event count \\(approx.\\): (\\d+)"));
        assertThat(weight(result, HOT)).isGreaterThan(weight(result, "") / 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-z"})
    void readsWhatPerfWritesToAPipe(String flags) throws IOException {
        Tools.run(
                "sh -c",
                Recordings.perf(data()) + " record -q --no-bpf-event -e page-faults:u -e cpu-clock:u -g " + flags
                        + " -o - \"$0\" 3000 >\"$1\"",
                work().path(),
                data());
        Result result = profile("--event cpu-clock", data());
        assertThat(weight(result, "")).isEqualTo(periodsOf("event", "cpu-clock"));
        assertThat(weight(result, HOT)).isPositive();
        assertThat(result.err()).containsPattern("\\d+ samples of the event page-faults:u were left out");
    }

    private long periodsOf(String field, String value) {
        return Tools.run("perf script -G -F period,ip," + field + " -i", data())
                .lines()
                .filter(line -> line.contains(value))
                .mapToLong(line -> numberIn(line, "(\\d+)"))
                .sum();
    }

    @Test
    void readsAFileThatIsGzippedOrComesAsAStream() throws IOException {
        Result plain = profile("", Recordings.chains(folder));
        Tools.run("gzip -k", data());
        assertThat(profile("", data() + ".gz").out()).isEqualTo(plain.out());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (Symbolizer symbolizer = Symbolizer.create()) {
            Profile.reader(symbolizer)
                    .add("a stream", Files.newInputStream(data()))
                    .resolve()
                    .writeFolded(out, false);
        }
        assertThat(out.toString(UTF_8)).isEqualTo(plain.out());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-e cpu-clock:u -e task-clock:u", "-e {cpu-clock,task-clock}:Su"})
    void takesOneOfSeveralEvents(String events) {
        record(data(), events + " -g", work().path(), ROUNDS);
        assertThat(weight(profile("", data()), ""))
                .isEqualTo(periodsOf("event", "cpu-clock"))
                .isPositive();
        assertThat(weight(profile("--event task-clock", data()), ""))
                .isEqualTo(periodsOf("event", "task-clock"))
                .isPositive();
        assertThat(Commands.run("", "profile --event cycles", data()).err())
                .contains("no event 'cycles', only cpu-clock");
    }

    @Test
    void followsForkAndExec() {
        Fixture other = Fixture.compile("rustc -g -O testdata/profile/work.rs");
        String child = record(data(), "-e cpu-clock:u -g", work().path(), ROUNDS, "fork", other.path(), ROUNDS);
        Result result = profile("--pid " + child, data());
        assertThat(weight(result, "")).isEqualTo(periods(data(), "--pid " + child));
        assertThat(weight(result, "mill::grind"))
                .isEqualTo(periods(data(), "--pid " + child + " -S mill::grind"))
                .isPositive();
        assertThat(weight(result, "work::grind")).isPositive();
        assertThat(weight(result, "mill::descend")).isZero();
        assertThat(result.err()).containsPattern("\\d+ samples of other processes were left out");
    }

    @Test
    void tellsApartLibrariesThatWereLoadedAtOneAddress() {
        String build = "gcc -g -O2 -shared -fPIC testdata/profile/plugin.c -DNAME=";
        record(
                data(),
                "-e cpu-clock:u",
                work().path(),
                ROUNDS,
                "plugins",
                Fixture.compile(build + "early").path(),
                Fixture.compile(build + "later").path());
        Result result = profile("", data());
        for (String name : List.of("early", "later")) {
            assertThat(weight(result, name))
                    .isEqualTo(periods(data(), "-S " + name))
                    .isPositive();
        }
    }

    @Test
    void namesGeneratedCode() throws IOException {
        Path map = Path.of(
                record(data(), "-e cpu-clock:u -g", work().path(), ROUNDS, "jit", "void Lone;Method::run(int)"));
        long expected = periodsOf("dso", map.toString());
        // Beside the recording, as it would be on another machine.
        Path moved = Files.move(map, folder.resolve(map.getFileName()));
        assertThat(weight(profile("", data()), "Lone:Method::run[^;]*$"))
                .isEqualTo(expected)
                .isPositive();
        Files.delete(moved);
        Result without = profile("", data());
        assertThat(weight(without, "\\[perf-\\d+.map]$")).isEqualTo(expected);
        assertThat(without.err()).contains(map + ": No such file");
    }

    @Test
    void namesAndUnwindsTheVdso() {
        record(data(), "-e cpu-clock:u --call-graph dwarf,2048", work().path(), 10 * ROUNDS, "clock");
        Result result = profile("", data());
        long inVdso = periods(data(), "--dsos [vdso]");
        assertThat(weight(result, "main;[^;]*clock_gettime;.*(vdso|clock_gettime)[^;]*$"))
                .isGreaterThan(inVdso / 2)
                .isPositive();
        assertThat(result.err()).doesNotContain("not known to be this kernel's");
    }

    @Test
    void refusesAnotherBuildAndFindsTheRightOneInPerfsCache() throws IOException {
        Path program = Files.copy(work().path(), folder.resolve("program"));
        record(data(), "-e cpu-clock:u --call-graph dwarf,2048", program, ROUNDS);
        Result before = profile("", data());
        Files.copy(
                Fixture.compile("clang++ -g -O2 testdata/profile/work.cc").path(),
                program,
                StandardCopyOption.REPLACE_EXISTING);

        Result rebuilt = profile("", data());
        assertThat(rebuilt.out()).contains("[program]").doesNotContain("mill::");
        assertThat(rebuilt.err()).containsPattern("program: \\d+ samples have no line: .*build id");
        assertThat(weight(rebuilt, "")).isEqualTo(weight(before, ""));
        assertThat(profile("-e", work().path(), data()).out()).isEqualTo(before.out());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (Symbolizer symbolizer = Symbolizer.create()) {
            Profile.reader(symbolizer)
                    .perfCache(folder.resolve("cache"))
                    .add(data())
                    .resolve()
                    .writeFolded(out, false);
        }
        assertThat(out.toString(UTF_8)).isEqualTo(before.out());
    }

    @Test
    void needsOnlyADebugFile() throws IOException {
        Path program = Files.copy(work().path(), folder.resolve("program"));
        record(data(), "-e cpu-clock:u -g", program, ROUNDS);
        Result before = profile("--lines", data());
        Tools.run("objcopy --only-keep-debug", program, folder.resolve("symbols"));
        Files.delete(program);
        assertThat(profile("--lines -e", folder.resolve("symbols"), data()).out())
                .isEqualTo(before.out())
                .contains("work.cc:");
    }

    @Test
    void givesWhatARecordingThatWasCutShortHas() throws IOException {
        byte[] whole = Files.readAllBytes(Recordings.chains(folder));
        Result all = profile("", data());
        ByteBuffer header = ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN);
        int end = (int) (header.getLong(40) + header.getLong(48));

        Result half = profile("", Files.write(data(), Arrays.copyOf(whole, end / 2 + 3)));
        assertThat(weight(half, HOT)).isPositive().isLessThan(weight(all, HOT));
        assertThat(half.err()).contains("cut short");

        // A perf that is killed has not yet written the size of its records.
        header.putLong(48, 0);
        Result killed = profile("", Files.write(data(), Arrays.copyOf(whole, end)));
        assertThat(weight(killed, "")).isEqualTo(weight(all, ""));
        assertThat(killed.err()).contains("cut short");
    }

    @Test
    void addsUpInputsAndCountsSamples() {
        Path data = Recordings.chains(folder);
        long samples = Recordings.script(data, "-F ip").size();
        Result result = profile("--weight samples", data, data);
        assertThat(weight(result, "")).isEqualTo(2 * samples);
        assertThat(result.err()).contains(2 * samples + " samples: ");
    }
}
