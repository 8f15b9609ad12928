package org.dwarfline.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.dwarfline.Symbolizer;
import org.dwarfline.process.RuntimeAddress;
import org.dwarfline.testing.Fixture;
import org.junit.jupiter.api.Test;

/** The enricher as another reader would feed it. */
class EnricherTest {
    private static final long BASE = 0x7f0000000000L;

    private final Fixture demo = Fixture.demo();
    private final long ip = BASE + demo.symbol("restart").start() + 1;
    private final byte[] buildId = HexFormat.of().parseHex(demo.buildId());

    private void load(Enricher enricher, long time, byte[] id) {
        Map<String, Object> fields = Map.of(
                "baddr",
                BigInteger.valueOf(BASE),
                "memsz",
                0x8000,
                "path",
                demo.path().toString(),
                "has_build_id",
                1,
                "build_id",
                id);
        assertThat(enricher.enrich(new TraceEvent("lttng_ust_lib:load", time, 7, ip, fields))
                        .ip()
                        .func())
                .isEmpty();
        enricher.feed(new TraceEvent("lttng_ust_lib:build_id", time + 1, 7, ip, fields));
    }

    @Test
    void answersForEarlierTimesAndKeepsProcessesApart() {
        try (Symbolizer symbolizer = Symbolizer.create()) {
            Enricher enricher = Enricher.create(symbolizer);
            load(enricher, 10, buildId);
            assertThat(enricher.describe(7, RuntimeAddress.exact(ip), 15).func())
                    .isEqualTo("restart+0x1");
            enricher.feed(new TraceEvent("lttng_ust_dl:dlclose", 15, 7, 0, Map.of("baddr", BASE)));
            enricher.feed(new TraceEvent("lttng_ust_lib:unload", 20, 7, 0, Map.of("baddr", BASE)));
            load(enricher, 30, new byte[] {1, 2});
            enricher.feed(new TraceEvent("lttng_ust_statedump:start", 40, 7, 0, Map.of()));
            assertThat(LongStream.of(9, 10, 19, 20, 30, 40)
                            .mapToObj(time -> enricher.describe(7, RuntimeAddress.exact(ip), time)))
                    .extracting(info -> info.miss() == null
                            ? info.src()
                            : info.miss().reason().code())
                    .containsExactly(
                            "not_mapped", "demo.c:2", "demo.c:2", "not_mapped", "build_id_differs", "not_mapped");
            assertThat(enricher.describe(8, RuntimeAddress.exact(ip), 15).bin()).isEmpty();
        }
    }

    @Test
    void idleProcessesKeepTheirModules() {
        try (Symbolizer symbolizer = Symbolizer.create()) {
            Enricher enricher = Enricher.create(symbolizer);
            load(enricher, 10, buildId);
            for (int other = 100; other < 1000; other++) {
                enricher.feed(new TraceEvent("lttng_ust_statedump:start", other, other, 0, Map.of()));
                enricher.forgetBefore(other);
            }
            assertThat(enricher.describe(7, RuntimeAddress.exact(ip), 1000).src())
                    .isEqualTo("demo.c:2");
        }
    }

    @Test
    void pureJavaGivesNoLineThatMayBeTheWrappers() {
        try (Symbolizer symbolizer = Symbolizer.builder().pureJava().build()) {
            Enricher enricher = Enricher.create(symbolizer);
            load(enricher, 10, buildId);
            DebugInfo info = enricher.enrich(new TraceEvent("demo:here", 20, 7, ip, Map.of()))
                    .ip();
            assertThat(List.of(info.func(), info.src(), info.miss().reason().code()))
                    .containsExactly("restart+0x1", "", "native_absent");
        }
    }
}
