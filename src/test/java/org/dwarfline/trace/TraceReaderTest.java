package org.dwarfline.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dwarfline.trace.MadeTrace.BASE;
import static org.dwarfline.trace.MadeTrace.SIZE;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.dwarfline.Symbolizer;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;

/** Which module an event is in, when the trace says so late, in an old way, or not at all. */
class TraceReaderTest {
    private static final String RIGHT = "demo.c:2";
    private static final String DOUBTED = RIGHT + "maybe_replaced";
    private static final long OTHER = BASE + 0x100000;

    private static final Fixture DEMO = Fixture.demo();
    private static final long OFFSET = DEMO.symbol("restart").start() + 1;
    private static final long IP = BASE + OFFSET;

    /** Each event's line and miss. */
    private static List<String> places(Path trace) throws IOException {
        try (Symbolizer symbolizer = Symbolizer.create()) {
            return TraceReader.builder(symbolizer).event("app:here").open(trace).stream()
                    .map(TracedEvent::debugInfo)
                    .map(info -> info.src()
                            + (info.miss() == null ? "" : info.miss().reason().code()))
                    .toList();
        }
    }

    private static long trueSize() {
        String[] last = Tools.run("llvm-readelf -lW", DEMO.path())
                .lines()
                .filter(line -> line.contains("LOAD"))
                .toList()
                .getLast()
                .strip()
                .split(" +", -1);
        return Long.decode(last[2]) + Long.decode(last[5]);
    }

    @Test
    void aModuleWhoseBuildIdNeverComesHasNoNames() throws IOException {
        MadeTrace trace = new MadeTrace()
                .event("lib:load", 0, BASE, trueSize(), DEMO.path(), 1)
                .here(IP);
        assertThat(places(trace.save())).containsExactly("no_binary");
        assertThat(places(trace.save(metadata -> metadata.replace("lib:build_id", "lib:other"))))
                .containsExactly(RIGHT);
    }

    @Test
    void aLossPutsOnlyLoadedLibrariesInDoubtUntilTheyAreAnnouncedAgain() throws IOException {
        MadeTrace made = new MadeTrace().dump(DEMO, OTHER).load(DEMO, BASE).here(IP);
        made.lose(3)
                .here(IP)
                .here(OTHER + OFFSET)
                .load(DEMO, BASE)
                .here(IP)
                .losePacket()
                .here(IP);
        Path trace = made.save();
        assertThat(places(trace)).containsExactly(RIGHT, DOUBTED, RIGHT, RIGHT, DOUBTED);
        assertThat(Commands.run("", "trace", trace).err())
                .contains("discarded 3 events", "discarded 1 packets", DEMO.path() + ": 2 events may be misnamed");
        try (Symbolizer symbolizer = Symbolizer.create()) {
            TraceReader reader = TraceReader.open(symbolizer, trace);
            assertThat(reader.stream().count()).isEqualTo(13);
            assertThat(List.of(reader.discardedEvents(), reader.discardedPackets()))
                    .containsExactly(3L, 1L);
            assertThat(reader.damage()).isEmpty();
            assertThatThrownBy(reader::iterator).hasMessageContaining("once");
        }
    }

    @Test
    void theFirstStateDumpDescribesEarlierEventsAndALaterOneDoesNot() throws IOException {
        MadeTrace trace = new MadeTrace();
        for (int i = 0; i < 5000; i++) {
            trace.here(IP);
        }
        trace.event("start", 0);
        for (int i = 0; i < 5000; i++) {
            trace.here(IP);
        }
        trace.list(DEMO, BASE)
                .event(":end", 0)
                .here(OTHER + OFFSET)
                .dump(DEMO, OTHER)
                .here(OTHER + OFFSET)
                .here(IP);
        List<String> places = places(trace.save());
        assertThat(places.subList(0, 10_000)).containsOnly(RIGHT);
        assertThat(places.subList(10_000, places.size())).containsExactly("not_mapped", RIGHT, "not_mapped");
    }

    @Test
    void aStateDumpSaysNothingOfWhatWasUnloadedBeforeIt() throws IOException {
        MadeTrace trace = new MadeTrace()
                .here(IP)
                .event("unload", 0, BASE)
                .dump(DEMO, BASE)
                .here(IP);
        assertThat(places(trace.save())).containsExactly("not_mapped", RIGHT);
    }

    @Test
    void olderLttngHasSopathAndSizesThatOverlap() throws IOException {
        MadeTrace trace = new MadeTrace().event("start", 0).list(DEMO, BASE);
        trace.event("bin_info", 0, BASE - SIZE, 4 * SIZE, "/lib/below.so", 0).event(":end", 0);
        Path saved = trace.here(IP).here(BASE - 16).save(metadata -> metadata.replace("_path", "_sopath"));
        assertThat(Commands.run("", "trace --event app:*", saved).out().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("func = \"restart+0x1\""),
                        line -> assertThat(line).contains("bin = \"below.so+0x7ff0\""));
    }

    @Test
    void containersThatReuseAPidStayApart() throws IOException {
        MadeTrace trace = new MadeTrace().in(1, 7, 7).here(IP).dump(DEMO, BASE);
        trace.in(2, 7, 7)
                .here(IP)
                .dump(DEMO, OTHER)
                .here(OTHER + OFFSET)
                .in(1, 7, 7)
                .here(IP);
        assertThat(places(trace.save())).containsExactly(RIGHT, "not_mapped", RIGHT, RIGHT);
    }

    @Test
    void timesAreReadAndShownInTheChosenZone() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (Symbolizer symbolizer = Symbolizer.create()) {
            TraceReader.builder(symbolizer)
                    .zone(ZoneId.of("Asia/Kolkata"))
                    .timeFormat(TraceReader.TimeFormat.DATE)
                    .begin("03:43:20.000002")
                    .end(Instant.ofEpochSecond(1_700_000_000, 2000))
                    .open(new MadeTrace().here(1).here(2).here(3).save())
                    .write(TraceReader.Format.TEXT, out);
        }
        assertThat(out.toString(StandardCharsets.UTF_8))
                .startsWith("[2023-11-15 03:43:20.000002000] (+?")
                .hasLineCount(1);
    }

    /** Long enough for history to be dropped, and for tables to be shared, several times. */
    @Property(tries = 10, seed = "19")
    void eventsAreMappedExactlyWhileTheirProcessHasTheModule(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        MadeTrace trace = new MadeTrace();
        boolean[][] isLoaded = new boolean[5][3];
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 8000; i++) {
            int process = i < isLoaded.length ? i : random.nextInt(isLoaded.length);
            int slot = random.nextInt(3);
            long base = BASE + slot * SIZE;
            int action = i < isLoaded.length ? 0 : random.nextInt(i % 4000 < 1000 ? 12 : 4000);
            trace.in(1, process + 1, process + 1);
            if (action == 0) {
                trace.dump(DEMO, base);
                isLoaded[process] = new boolean[3];
            } else if (action == 1) {
                trace.load(DEMO, base);
            } else if (action == 2) {
                trace.event("unload", 0, base);
            } else {
                trace.here(base + OFFSET);
                expected.add(isLoaded[process][slot] ? RIGHT : "not_mapped");
            }
            isLoaded[process][slot] = action < 2 || (action > 2 && isLoaded[process][slot]);
        }
        assertThat(places(trace.save())).isEqualTo(expected);
    }

    @Test
    void forkedProcessesShareOneTable() {
        try (Symbolizer symbolizer = Symbolizer.create()) {
            TracedModules modules = new TracedModules(symbolizer, List.of(), false);
            TraceEvent load =
                    new TraceEvent("lttng_ust_statedump:bin_info", 0, 1, 0, Map.of("memsz", SIZE, "path", "a"));
            List<ModuleTable> tables = new ArrayList<>();
            for (int time = 0; time < 2; time++) {
                tables.add(modules.share(ModuleTable.EMPTY
                        .with(BASE, time, modules.moduleOf(ModuleFacts.of(load, false)))
                        .withoutPast()));
            }
            assertThat(tables.getLast()).isSameAs(tables.getFirst());
        }
    }
}
