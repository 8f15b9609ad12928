package org.dwarfline.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.profile.Recordings.ROUNDS;
import static org.dwarfline.profile.Recordings.folded;
import static org.dwarfline.profile.Recordings.numberIn;
import static org.dwarfline.profile.Recordings.profile;
import static org.dwarfline.profile.Recordings.record;
import static org.dwarfline.profile.Recordings.weight;
import static org.dwarfline.profile.Recordings.work;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.dwarfline.testing.Tools.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** pprof, heap profiles, JFR and AutoFDO, each against its own tools. */
class OtherFormatsTest {
    private static final String PPROF = "go tool pprof -symbolize=none ";

    @TempDir
    Path folder;

    /** The stacks that Go's pprof sees, folded. */
    private static Map<String, Long> pprofStacks(Path file, String flags) {
        Map<String, Long> stacks = new HashMap<>();
        String[] traces = Tools.run(PPROF + "-traces " + flags, file).split("-+\\+-+\n", -1);
        for (String trace : Arrays.copyOfRange(traces, 1, traces.length - 1)) {
            List<String> lines = new ArrayList<>(trace.lines()
                    .map(String::strip)
                    .filter(line -> !line.matches("\\w+: .*"))
                    .toList());
            long weight = numberIn(lines.getFirst(), "(\\d+)");
            lines.set(0, lines.getFirst().replaceFirst("\\S+ +", ""));
            stacks.merge(
                    String.join(";", lines.reversed())
                            .replace(" (inline)", "_[i]")
                            .replace("<unknown>", "[unknown]"),
                    weight,
                    Long::sum);
        }
        return stacks;
    }

    @Test
    void goReadsThePprofOfARecording() {
        Path data = Recordings.chains(folder);
        Path pprof = folder.resolve("out.pb.gz");
        profile("--format pprof -o", pprof, data);
        Result direct = profile("--weight samples", data);
        assertThat(pprofStacks(pprof, "-sample_index=samples")).isEqualTo(folded(direct));
        assertThat(Tools.run(PPROF + "-raw", pprof))
                .contains("cpu/nanoseconds", work().buildId())
                .containsPattern("mill::grind \\S+/work.cc:31 s=28\\(_ZN4mill5grindEl\\)");
        assertThat(profile("--lines", pprof).out())
                .isEqualTo(profile("--lines", data).out());
    }

    @Test
    void aProfileThatHasSymbolsKeepsThemAndItsLabels() {
        Path input = folder.resolve("cpu.pprof");
        Path output = folder.resolve("output");
        Tools.run("go run testdata/profile/labels.go", input);
        profile("--format pprof -o", output, input);
        assertThat(Tools.run(PPROF + "-raw", output))
                .isEqualTo(Tools.run(PPROF + "-raw", input))
                .contains("tenant:[blue]");
        assertThat(weight(profile("--weight samples", input), "main.main;.*main.spin"))
                .isEqualTo(pprofStacks(input, "-sample_index=samples -focus=main.spin").values().stream()
                        .mapToLong(Long::longValue)
                        .sum())
                .isPositive();
    }

    private Path heapProfile(String... environment) throws IOException {
        Tools.run("env " + String.join(" ", environment), work().path(), 1000, "heap");
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".heap"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private Path gperftools() throws IOException {
        return heapProfile("LD_PRELOAD=libtcmalloc.so.4", "HEAPPROFILE=" + folder.resolve("gperftools"));
    }

    @Test
    void gperftoolsCountsEveryAllocation() throws IOException {
        Path heap = gperftools();
        Result result = profile("--lines", heap);
        assertThat(weight(result, "main \\(.*;mill::store \\(\\S+work.cc:50\\);reserve \\(\\S+work.cc:44\\)_\\[i]$"))
                .isEqualTo(1000 * 4096);
        assertThat(weight(profile("--weight alloc_objects", heap), "reserve")).isEqualTo(1000);
        Path saved = Files.writeString(
                folder.resolve("saved"), "\uFEFF" + Files.readString(heap).replace("\n", " \r\n"));
        assertThat(profile("--lines", saved).out()).isEqualTo(result.out());
        assertThat(Commands.run("", "profile", heap, Recordings.chains(folder)).err())
                .contains("cannot be added to");
    }

    @Test
    void jemallocsSamplesAreScaledAsJeprofDoes() throws IOException {
        Path heap = heapProfile(
                "LD_PRELOAD=libjemalloc.so.2",
                "MALLOC_CONF=prof:true,prof_final:true,lg_prof_sample:14,prof_prefix:" + folder.resolve("jemalloc"));
        String report = Tools.run("jeprof --text --show_bytes", work().path(), heap);
        assertThat(weight(profile("", heap), "main;mill::store;reserve_\\[i]"))
                .isBetween(
                        numberIn(report, "(\\d+) +\\S+% mill::store") - 2,
                        numberIn(report, "(\\d+) +\\S+% mill::store") + 2);
    }

    private static UnknownFieldSet fieldsOf(Path pprof) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(pprof))) {
            return UnknownFieldSet.parseFrom(in);
        }
    }

    @Test
    void pprofGainsSymbolsAndLosesNothing() throws IOException {
        Path heap = gperftools();
        Path bare = folder.resolve("bare.pb.gz");
        Tools.run(PPROF + "-proto -output", bare, heap);
        UnknownFieldSet.Field unknown = UnknownFieldSet.Field.newBuilder()
                .addVarint(7)
                .addFixed32(8)
                .addLengthDelimited(ByteString.copyFromUtf8("kept"))
                .build();
        UnknownFieldSet before =
                fieldsOf(bare).toBuilder().addField(99, unknown).build();
        Path input = Files.write(folder.resolve("input"), before.toByteArray());
        Path output = folder.resolve("output");
        profile("--format pprof -o", output, input);

        UnknownFieldSet after = fieldsOf(output);
        before.asMap().forEach((number, field) -> {
            if (number < 3 || number > 6) {
                assertThat(after.getField(number)).as("field %d", number).isEqualTo(field);
            }
        });
        assertThat(pprofStacks(output, "-unit=B -drop_negative").keySet())
                .anyMatch(stack -> stack.endsWith("main;mill::store;reserve_[i]"));
        assertThat(profile("--lines", input).out())
                .isEqualTo(profile("--lines", heap).out());

        Path merged = folder.resolve("merged");
        profile("--format pprof -o", merged, input, output);
        assertThat(Tools.run(PPROF + "-unit=B -tags", merged)).containsPattern("8192000\\S* \\( *\\S+%\\): 4096B");
        assertThat(weight(profile("", merged), "reserve")).isEqualTo(2 * 1000 * 4096);
    }

    @Test
    void asyncProfilersTopFrameGainsItsInlinedCalls() throws IOException {
        Path library = Files.copy(
                Fixture.compile("gcc -g -O2 -shared -fPIC testdata/profile/spin.c")
                        .path(),
                folder.resolve("libspin.so"));
        Path recording = Recordings.jfr(folder, library);
        String events = Tools.run(
                "jfr -J-XX:TieredStopAtLevel=1 print --events jdk.ExecutionSample --stack-depth 2", recording);
        Result result = profile("--lines", recording);
        assertThat(weight(result, "")).isEqualTo(StringUtils.countMatches(events, "jdk.ExecutionSample {"));
        long inJni = StringUtils.countMatches(events, "Java_Spin_spin");
        assertThat(weight(result, "^Spin.main \\(line 7\\);Spin.spin;Java_Spin_spin \\(\\S+spin.c:\\d+\\)"))
                .isEqualTo(inJni);
        assertThat(weight(result, "spin.c:11\\);stir \\(\\S+spin.c:5\\)_\\[i]$"))
                .isPositive();

        Files.copy(
                Fixture.compile(
                                "gcc -g -O2 -shared -fPIC -DNAME=first testdata/profile/plugin.c testdata/profile/spin.c")
                        .path(),
                library,
                StandardCopyOption.REPLACE_EXISTING);
        Result rebuilt = profile("--lines", recording);
        assertThat(weight(rebuilt, ";Java_Spin_spin$")).isEqualTo(inJni);
        assertThat(rebuilt.err()).contains("another build");
    }

    @Test
    void clangAppliesTheSamplesOfTheHotFunction() {
        String clang = "clang++ -O2 -gline-tables-only -fdebug-info-for-profiling testdata/profile/work.cc";
        Fixture program = Fixture.compile(clang);
        Path data = folder.resolve("perf.data");
        Path autoFdo = folder.resolve("work.afdo");
        record(data, "-e cpu-clock:u", program.path(), 2 * ROUNDS);
        profile("--format autofdo -e", program.path(), "-o", autoFdo, data);
        long total = numberIn(Tools.run("llvm-profdata show --sample", autoFdo), "Function: _ZN4mill5grindEl: (\\d+)");
        assertThat(total)
                .isGreaterThan(Recordings.script(data, "-F ip,sym").getFirst().stream()
                                .filter(line -> line.contains("mill::grind"))
                                .count()
                        / 2);

        Result compiled = Tools.attempt(
                Map.of(),
                "",
                Tools.words(
                        clang + " -c -Rpass-analysis=sample-profile -fprofile-sample-use=" + autoFdo + " -o",
                        folder.resolve("work.o")));
        assertThat(compiled.status()).as(compiled.err()).isZero();
        long applied = Pattern.compile("work.cc:(1[5-9]|2\\d|3[0-2]):\\d+: remark: Applied (\\d+) samples")
                .matcher(compiled.err())
                .results()
                .mapToLong(remark -> Long.parseLong(remark.group(2)))
                .sum();
        assertThat(applied).isGreaterThanOrEqualTo(total * 95 / 100).isPositive();
        assertThat(Commands.run("", "profile --format autofdo -e", work().path(), data)
                        .err())
                .contains("no sample was taken in this build");
    }
}
