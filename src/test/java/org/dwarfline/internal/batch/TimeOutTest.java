package org.dwarfline.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.Symbolizer;
import org.dwarfline.testing.FlakyServer;
import org.dwarfline.testing.Tools;
import org.dwarfline.testing.TwinBuilds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimeOutTest {
    @Test
    void aJobNamesEachModuleWhoseDownloadTimedOut(@TempDir Path folder) throws IOException {
        Path app = folder.resolve("app");
        Tools.run("strip -o", app, TwinBuilds.of('a').path());
        String input = """
                {"module":"%s","address":%3$d}
                {"build_id":"%s","address":%3$d}
                """.formatted(app, TwinBuilds.buildId('b'), TwinBuilds.address());
        List<String> problems = new ArrayList<>();
        try (FlakyServer server = new FlakyServer()) {
            server.mood = FlakyServer.Mood.STALLING;
            Map<String, String> environment = new HashMap<>(server.environment(folder.resolve("cache")));
            environment.put("DEBUGINFOD_TIMEOUT", "1");
            try (Symbolizer symbolizer =
                    Symbolizer.builder().environment(environment).build()) {
                Job job = new Job(symbolizer, new ByteArrayInputStream(input.getBytes(UTF_8)), 0, problems::add);
                job.run(OutputStream.nullOutputStream(), _ -> {});
                assertThat(job.counts.hasMissingModules()).isTrue();
            }
        }
        assertThat(problems)
                .satisfiesExactly(
                        byPath -> assertThat(byPath).contains(app.toString(), "timed out"),
                        byId -> assertThat(byId).contains(TwinBuilds.buildId('b'), "timed out"));
    }
}
