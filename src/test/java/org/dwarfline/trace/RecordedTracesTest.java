package org.dwarfline.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dwarfline.Symbolizer;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Json;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Traces that the real LTTng records. Each demo:here event carries its own function, file and line. */
class RecordedTracesTest {
    private static final Path OUT = Path.of("target/fixtures/lttng").toAbsolutePath();
    private static final List<String> DEMOS = List.of(
            "gcc",
            "clang",
            "clang4",
            "O0",
            "nofork",
            "based",
            "nopie",
            "cyg",
            "linked",
            "perpid",
            "rotated",
            "channels");
    private static final List<String> OTHERS = List.of("files", "bare", "lossy", "snapshots", "threads");
    private static final int TRACEPOINTS = 19;

    @BeforeAll
    static void recordAll() {
        Tools.run(
                "bash testdata/lttng/record.sh",
                Stream.concat(Stream.of(OUT), all()).toArray());
    }

    static Stream<String> demos() {
        return DEMOS.stream();
    }

    static Stream<String> all() {
        return Stream.concat(DEMOS.stream(), OTHERS.stream());
    }

    private static Path trace(String variant) {
        return OUT.resolve(variant).resolve("trace");
    }

    private static List<Map<String, String>> events(String variant, String name, Object... flags) {
        Tools.Result result = Commands.run("", "trace --format jsonl " + trace(variant), flags);
        assertThat(result.status()).as(result.err()).isZero();
        return Json.lines(result.out()).stream()
                .filter(event -> event.get("/name").endsWith(name))
                .toList();
    }

    private static List<Map<String, String>> in(String module, List<Map<String, String>> events) {
        List<Map<String, String>> found = events.stream()
                .filter(event -> event.get("/debug_info/bin").startsWith(module))
                .toList();
        assertThat(found).isNotEmpty();
        return found;
    }

    private static void assertRight(List<Map<String, String>> events) {
        assertThat(events).isNotEmpty().allSatisfy(event -> {
            String file = Path.of(event.get("/fields/file")).getFileName().toString();
            assertThat(event.get("/debug_info/frames/0/function"))
                    .containsPattern("(^|::)" + Pattern.quote(event.get("/fields/fn")) + "($|[(<])");
            assertThat(event.get("/debug_info/frames/0/file")).endsWith("/" + file);
            assertThat(event)
                    .containsEntry("/debug_info/frames/0/line", event.get("/fields/line"))
                    .containsEntry("/debug_info/src", file + ":" + event.get("/fields/line"))
                    .doesNotContainKey("/debug_info/miss");
            assertThat(event.get("/debug_info/func")).matches(".+\\+0x\\p{XDigit}+");
        });
    }

    private static String withoutDebugInfo(String listing) {
        return listing.replaceAll(", debug_info = \\{ bin = \"[^\"]*\", func = \"[^\"]*\", src = \"[^\"]*\" }", "");
    }

    /** A copy of a variant's modules, as a target prefix has them. Returns their folder. */
    private static Path copyModules(String variant, Path prefix) throws IOException {
        Path folder =
                Files.createDirectories(Path.of(prefix + OUT.resolve(variant).toString()));
        Tools.run("cp -r", OUT.resolve(variant) + "/.", folder);
        return folder;
    }

    /** Hides a variant's own modules, which would otherwise be found by their build ids. */
    private static <T> T whileAbsent(String variant, String module, Callable<T> work) throws Exception {
        Path file = OUT.resolve(variant).resolve(module);
        Path aside = Files.move(file, file.resolveSibling("aside"));
        try {
            return work.call();
        } finally {
            Files.move(aside, file, StandardCopyOption.REPLACE_EXISTING);
        }
    }

    /** Covers reused addresses, inline functions, C++ namespaces, cold parts and a first segment that is not at 0. */
    @ParameterizedTest
    @MethodSource("demos")
    void everyEventIsWhereItSays(String variant) {
        List<Map<String, String>> events = events(variant, "demo:here");
        assertRight(events);
        assertThat(events).hasSize(variant.equals("rotated") ? 2 * TRACEPOINTS : TRACEPOINTS);
        assertThat(in("plugin_b.so", events))
                .allMatch(event -> event.get("/debug_info/func").startsWith("only_in_b+"));
        assertThat(in("libcxx.so", events))
                .anyMatch(event -> event.get("/debug_info/func").startsWith("ns::Widget::in_class(int)+"));
        assertThat(in("libwork.so", events).get(1))
                .containsEntry("/debug_info/frames/1/function", "inl_mid")
                .containsEntry("/debug_info/frames/2/function", "work");
    }

    @ParameterizedTest
    @MethodSource("all")
    void theTextIsBabeltraces(String variant) {
        assertThat(withoutDebugInfo(Commands.run("", "trace", trace(variant)).out()))
                .isNotEmpty()
                .isEqualTo(Tools.run("babeltrace2", trace(variant)));
    }

    @ParameterizedTest
    @CsvSource({"gcc, --debug-info", "nopie, --debug-info", "nopie, --debug-info-full-path"})
    void whereBabeltraceIsRightTheDebugInfoIsItsToo(String variant, String flag) {
        Function<String, List<String>> inMain = listing ->
                listing.lines().filter(line -> line.contains("fn = \"main\"")).toList();
        assertThat(inMain.apply(Commands.run("", "trace", flag, trace(variant)).out()))
                .isNotEmpty()
                .isEqualTo(inMain.apply(Tools.run("babeltrace2", flag, trace(variant))));
    }

    @Test
    void functionTracingHasItsCallSitesAndFunctionsWithoutLocals() throws IOException {
        Map<String, String> rare = events("cyg", "func_entry").stream()
                .filter(event -> event.get("/debug_info/func").equals("rare+0"))
                .findFirst()
                .orElseThrow();
        List<String> source = Files.readAllLines(Path.of("testdata/lttng/app.c"));
        Function<String, String> lineOf =
                key -> source.get(Integer.parseInt(rare.get(key).replace("app.c:", "")) - 1);
        assertThat(lineOf.apply("/debug_info/src")).contains("void rare(void)");
        assertThat(lineOf.apply("/debug_info/addr/src")).contains("void rare(void)");
        assertThat(lineOf.apply("/debug_info/call_site/src")).contains("{ rare();");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plugin_a.so", "libwork.so"})
    void anotherBuildGivesNoNamesButItsDebugFileOrIndexDoes(String module, @TempDir Path store) throws Exception {
        Path original = Files.copy(OUT.resolve("gcc").resolve(module), store.resolve("original"));
        Path index =
                Path.of(Commands.run("", "index --store", store, original).out().strip());
        whileAbsent("gcc", module, () -> {
            assertThat(in(module, events("gcc", "demo:here")))
                    .allMatch(event -> event.get("/debug_info/miss").equals("no_binary"));
            Files.copy(OUT.resolve("gcc/plugin_b.so"), OUT.resolve("gcc").resolve(module));
            assertThat(in(module, events("gcc", "")))
                    .allSatisfy(event -> assertThat(event)
                            .containsEntry("/debug_info/func", "")
                            .containsEntry("/debug_info/miss", "build_id_differs"));
            assertThat(Commands.run("", "trace", trace("gcc")).err())
                    .contains(module, "its build id is")
                    .hasLineCount(1);

            assertRight(events("gcc", "demo:here", "--debug-info-dir", store));
            Files.delete(index);
            Tools.run("objcopy --only-keep-debug", original, index.toString().replace(".dwarfline", ".debug"));
            assertRight(events("gcc", "demo:here", "--debug-info-dir", store));
            Tools.run("strip -o", OUT.resolve("gcc").resolve(module), original);
            assertRight(events("gcc", "demo:here", "--debug-info-dir", store));
            return null;
        });
    }

    @Test
    void aStrippedLibraryNamesWhatItExports(@TempDir Path prefix) throws Exception {
        Tools.run("strip", copyModules("gcc", prefix).resolve("libwork.so"));
        assertThat(whileAbsent(
                        "gcc",
                        "libwork.so",
                        () -> in("libwork.so", events("gcc", "demo:here", "--debug-info-target-prefix", prefix))))
                .extracting(event ->
                        event.get("/debug_info/func").replaceFirst("\\+.*", "") + " " + event.get("/debug_info/miss"))
                .startsWith("work no_debug_file", "work no_debug_file", " no_debug_file");
    }

    @Test
    void debugLinksAreCheckedAndAreEnough() throws Exception {
        whileAbsent("linked", "plugin_a.so", () -> {
            assertRight(events("linked", "demo:here"));
            Files.copy(OUT.resolve("linked/plugin_b.so"), OUT.resolve("linked/plugin_a.so"));
            assertThat(in("plugin_a.so", events("linked", "demo:here")))
                    .allMatch(event -> event.get("/debug_info/func").startsWith("only_in_a"));
            return null;
        });
    }

    @Test
    void eventsBeforeTheBeginningStillFeedTheMap() {
        List<Map<String, String>> all = events("gcc", "demo:here");
        Function<Integer, String> seconds =
                index -> new BigDecimal(all.get(index).get("/timestamp"))
                        .movePointLeft(9)
                        .toPlainString();
        List<Map<String, String>> some =
                events("gcc", "demo:here", "--begin", seconds.apply(4), "--end", seconds.apply(13));
        assertThat(some).isEqualTo(all.subList(4, 14));
        String begin = "--begin="
                + Tools.run("babeltrace2", trace("gcc"))
                        .lines()
                        .skip(50)
                        .findFirst()
                        .orElseThrow()
                        .substring(1, 19);
        assertThat(withoutDebugInfo(
                        Commands.run("", "trace", begin, trace("gcc")).out()))
                .isEqualTo(Tools.run("babeltrace2", begin, trace("gcc")));
        assertThat(Commands.run("", "trace --begin noon", trace("gcc")).err()).contains("'noon' is not a time");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--clock-seconds",
                "--clock-date",
                "--clock-cycles",
                "--no-delta",
                "--clock-gmt --clock-date",
                "--clock-date --clock-seconds",
                "--clock-seconds --clock-cycles --no-delta"
            })
    void clockFlagsGiveBabeltracesText(String flags) {
        assertThat(withoutDebugInfo(
                        Commands.run("", "trace " + flags, trace("files")).out()))
                .isEqualTo(Tools.run("babeltrace2 " + flags, trace("files")));
    }

    @Test
    void pickedEventsStillHaveTheirModules() {
        List<Map<String, String>> all = events("gcc", "demo:here");
        String child = all.getLast().get("/context/vpid");
        assertThat(events("gcc", "", "--event", "d?mo:*", "--event", "here")).isEqualTo(all);
        assertThat(events("gcc", "", "--event=*:here", "--pid", child))
                .isEqualTo(all.stream()
                        .filter(event -> event.get("/context/vpid").equals(child))
                        .toList())
                .hasSizeBetween(1, TRACEPOINTS / 2);
        assertThat(Commands.run("", "trace --pid me", trace("gcc")).err()).contains("--pid takes a process id");
    }

    /** The values are those of testdata/lttng/values.h. */
    @Test
    void theLibraryGivesTypedFields() throws IOException {
        try (Symbolizer symbolizer = Symbolizer.create()) {
            TracedEvent event = TraceReader.open(symbolizer, trace("bare")).stream()
                    .toList()
                    .get(3);
            EventFields fields = event.fields();
            assertThat(List.of(fields.integer("huge"), fields.integer("hex"), fields.integer("size")))
                    .containsExactly(-4L, -3L, 3L);
            assertThat(fields.real("single")).isEqualTo((double) (1.0f / 3));
            assertThat(fields.labels("size")).containsExactly("few", "odd \"ones\"");
            assertThat(fields.string("padded")).isEqualTo("ab");
            assertThat(fields.integers("sequence")).containsExactly('a', 'b', 'c');
            assertThat(event.context().names()).containsExactly("cpu_id", "vtid");
            assertThat(event.tid()).hasValue(event.context().integer("vtid"));
            assertThat(event.pid()).isEmpty();
            assertThat(event.debugInfo().miss()).hasToString("the event has no ip or no vpid");
            assertThatThrownBy(() -> fields.string("huge")).hasMessage("the field 'huge' is not a string");
            assertThatThrownBy(() -> fields.get("hug")).hasMessageStartingWith("there is no field 'hug' among [huge, ");
        }
    }

    /** It was recorded without the ip context, and its jump skips two exits. */
    @Test
    void eachThreadsCallsNestAsInItsSource() {
        assertThat(PerfettoTest.outlines(trace("threads")))
                .containsExactly(
                        "main(outer(inner())leaf()jumper(deeper())leaf())",
                        "worker(outer(inner()))",
                        "worker(outer(inner()))");
        assertThat(events("threads", "func_entry").get(1))
                .containsEntry("/debug_info/addr/func", "outer+0")
                .containsEntry("/debug_info/call_site/frames/0/function", "main");
        assertThat(Commands.run("", "trace", trace("threads")).err()).isEmpty();
    }

    @Test
    void jsonKeepsEveryBit() {
        assertThat(events("bare", "demo:values").get(3))
                .containsEntry("/fields/huge", "18446744073709551612")
                .containsEntry("/fields/low", "-9223372036854775805")
                .containsEntry("/fields/size/labels/1", "odd \"ones\"")
                .containsEntry("/fields/text", "caf\u00e9 \"?'\\\n\001\033")
                .containsEntry("/fields/sequence/2", "99")
                .containsKeys("/context/cpu_id", "/context/vtid");
    }

    @Test
    void whatWasNotRecordedIsNamed() {
        assertThat(Commands.run("", "trace", trace("bare")).err())
                .contains("lttng add-context -u -t ip -t vpid", "lttng enable-event -u 'lttng_ust_statedump:*")
                .hasLineCount(1);
        assertThat(Commands.run("", "trace", trace("gcc")).err()).isEmpty();
    }

    @Test
    void discardedEventsAreCounted() {
        Tools.Result result = Commands.run("", "trace", trace("lossy"));
        long discarded = Pattern.compile("discarded (\\d+) events")
                .matcher(result.err())
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
        assertThat(discarded).isPositive();
        assertThat(discarded
                        + result.out()
                                .lines()
                                .filter(line -> line.contains("demo:values"))
                                .count())
                .isBetween(100_000L, 100_100L);
    }

    @Test
    void aTruncatedTraceGivesItsWholePackets(@TempDir Path folder) throws IOException {
        Tools.run("cp -r", trace("files") + "/ust/uid/0/64-bit", folder.resolve("trace"));
        Tools.run("rm -r", folder.resolve("trace/index"));
        Path stream = Path.of(Tools.run("find", folder, "-name", "ch_*", "-size", "8192c")
                .lines()
                .findFirst()
                .orElseThrow());
        Tools.run("truncate -s 6000", stream);
        Tools.Result result = Commands.run("", "trace", folder);
        Tools.run("truncate -s 4096", stream);
        assertThat(withoutDebugInfo(result.out())).isEqualTo(Tools.run("babeltrace2", folder));
        assertThat(result.err().lines().toList())
                .last()
                .asString()
                .contains(stream + ": at offset 4096: the file is truncated");
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void aStrayByteAfterTheMetadataIsPassedOver(@TempDir Path folder) throws IOException {
        Tools.run("cp -r", trace("bare") + "/ust/uid/0/64-bit/.", folder);
        Files.writeString(folder.resolve("metadata"), "\n", StandardOpenOption.APPEND);
        assertThat(Commands.run("", "trace", folder).out()).isNotEmpty().isEqualTo(Tools.run("babeltrace2", folder));
    }

    @Test
    void severalTracesAreMergedByTime() {
        List<Path> traces = List.of(trace("perpid"), trace("gcc"), trace("files"));
        assertThat(withoutDebugInfo(Commands.run("", "trace", traces.toArray()).out()))
                .isEqualTo(Tools.run("babeltrace2", traces.toArray()));
    }
}
