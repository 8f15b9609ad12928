package org.dwarfline.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.trace.MadeTrace.BASE;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.Symbolizer;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls as slices and as a tree. */
class PerfettoTest {
    private static final Fixture DEMO = Fixture.demo();
    private static final long MAIN = BASE + DEMO.symbol("main").start();
    private static final long RESTART = BASE + DEMO.symbol("restart").start();
    private static final long IN_MAIN = MAIN + 5;

    private static List<Map<String, String>> records(Path trace) {
        String text = Commands.run("", "trace --format perfetto", trace).out();
        assertThat(Json.lines(text.replace("\n", "")).getFirst()).containsKey("/otherData/origin_ns");
        List<String> lines =
                text.lines().map(line -> StringUtils.stripEnd(line, ",")).toList();
        return Json.lines(String.join("\n", lines.subList(1, lines.size() - 1)));
    }

    /** Each track's slices, as in "main(f()g())". It checks that time never goes back on a track. */
    static Collection<String> outlines(Path trace) {
        Map<String, String> outlines = new LinkedHashMap<>();
        Map<String, Double> times = new LinkedHashMap<>();
        for (Map<String, String> record : records(trace)) {
            if (record.get("/ph").matches("[BE]")) {
                String track = record.get("/pid") + "/" + record.get("/tid");
                outlines.merge(track, record.get("/ph").equals("B") ? record.get("/name") + "(" : ")", String::concat);
                double time = Double.parseDouble(record.get("/ts"));
                assertThat(time).isGreaterThanOrEqualTo(times.getOrDefault(track, 0.0));
                times.put(track, time);
            }
        }
        return outlines.values();
    }

    private static MadeTrace inMain() {
        return new MadeTrace().dump(DEMO, BASE).enter(MAIN, 1);
    }

    @Test
    void lostExitsAndEntriesAndOpenStacksAreClosed() throws IOException {
        MadeTrace trace =
                inMain().enter(RESTART, IN_MAIN).lose(1).enter(RESTART, IN_MAIN).enter(0x10, 2);
        trace.exit(RESTART, IN_MAIN).exit(0x20, 3).enter(RESTART, IN_MAIN);
        assertThat(outlines(trace.save())).containsExactly("main(restart()restart(0x10())restart())");
    }

    @Test
    void instantsHaveTheirFieldsAndContainersTheirOwnTracks() throws IOException {
        MadeTrace trace = inMain().event("note", RESTART + 1, "\"</b>\n")
                .here(RESTART + 1)
                .in(2, 7, 7)
                .here(1);
        List<Map<String, String>> instants = records(trace.save()).stream()
                .filter(record ->
                        record.get("/name") != null && record.get("/name").startsWith("app:"))
                .toList();
        assertThat(instants.get(0))
                .containsEntry("/args/src", "\"</b>\n")
                .containsEntry("/args/debug_info_src", "demo.c:2")
                .containsEntry("/ts", "5.000");
        assertThat(instants.get(1))
                .containsEntry("/ph", "i")
                .containsEntry("/args/src", "demo.c:2")
                .containsEntry("/pid", "7");
        assertThat(instants.get(2).get("/pid")).isNotEqualTo("7");
    }

    @Test
    void theTreeHasEachFunctionsOwnTime() throws IOException {
        MadeTrace trace = inMain().enter(RESTART, IN_MAIN).here(1).here(1).exit(RESTART, IN_MAIN);
        trace.enter(RESTART, IN_MAIN).exit(RESTART, IN_MAIN).exit(MAIN, 1).here(1);
        try (Symbolizer symbolizer = Symbolizer.create()) {
            CallTree main = TraceReader.open(symbolizer, trace.save())
                    .callTree()
                    .callees()
                    .iterator()
                    .next();
            assertThat(List.of(main.name(), main.calls(), main.selfNanos())).isEqualTo(List.of("main", 1L, 3000L));
            assertThat(main.callees())
                    .map(callee -> callee.name() + " " + callee.calls() + " " + callee.selfNanos())
                    .containsExactly("restart 2 4000");
        }
    }

    @Test
    void theFlameGraphIsByTimeOrByCalls(@TempDir Path empty) throws IOException {
        MadeTrace made =
                inMain().enter(RESTART, IN_MAIN).here(1).exit(RESTART, IN_MAIN).enter(RESTART, IN_MAIN);
        Path trace = made.enter(0x10, 2)
                .exit(0x10, 2)
                .in(1, 8, 8)
                .enter(0x20, 1)
                .here(1)
                .save();
        assertThat(Commands.run("", "profile --pid 7", trace).out().lines())
                .containsExactlyInAnyOrder("main 2000", "main;restart 3000", "main;restart;0x10 1000");
        assertThat(Commands.run("", "profile --weight calls", trace).out().lines())
                .contains("main;restart 2", "0x20 1");
        assertThat(Commands.run("", "profile", new MadeTrace().here(1).save()).err())
                .contains("it has no function entries");
        assertThat(Commands.run("", "profile", empty).err()).startsWith("dwarfline: " + empty + ": no CTF trace");
    }

    @Property(tries = 30, seed = "19")
    void whateverIsLostEachEntryIsOneWholeSlice(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        MadeTrace trace = new MadeTrace().dump(DEMO, BASE);
        List<Long> open = new ArrayList<>();
        int entries = 0;
        for (int i = 0; i < 200; i++) {
            boolean isLost = random.nextInt(5) == 0;
            boolean isEntry = open.isEmpty() || random.nextBoolean();
            if (isEntry) {
                open.add(random.nextBoolean() ? MAIN : RESTART);
            }
            long site = open.size() < 2 ? 1 : open.get(open.size() - 2) + 1;
            long function = isEntry ? open.getLast() : open.removeLast();
            trace = isLost ? trace.lose(1) : isEntry ? trace.enter(function, site) : trace.exit(function, site);
            entries += isEntry && !isLost ? 1 : 0;
        }
        String outline = outlines(trace.save()).iterator().next();
        assertThat(StringUtils.countMatches(outline, '(')).isEqualTo(entries);
        for (int i = 0; i < entries; i++) {
            outline = outline.replaceAll("[a-z]+\\(\\)", "");
        }
        assertThat(outline).isEmpty();
    }
}
