package org.dwarfline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.testing.Eventually;
import org.dwarfline.testing.Tools;
import org.dwarfline.testing.TwinBuilds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Commands that read a pipe notice when another build is deployed under them. */
@Timeout(120)
class StreamingTest {
    private static final class Dialogue implements AutoCloseable {
        final ByteArrayOutputStream out = new ByteArrayOutputStream();
        final ByteArrayOutputStream err = new ByteArrayOutputStream();
        final Pipe pipe = Pipe.open();
        final OutputStream requests = Channels.newOutputStream(pipe.sink());
        final String request;

        Dialogue(String command, String request) throws IOException {
            this.request = request;
            Console console = new Console(
                    Channels.newInputStream(pipe.source()), out, new PrintStream(err, true, UTF_8), Map.of());
            Parallel.start(() -> Main.run(Tools.words(command), console));
        }

        void await(String text) {
            Eventually.holds(() -> {
                requests.write((request + "\n").getBytes(UTF_8));
                requests.flush();
                assertThat(out.toString(UTF_8) + err.toString(UTF_8)).contains(text);
            });
        }

        @Override
        public void close() throws IOException {
            requests.close();
        }
    }

    @Test
    void eachGivesTheBuildThatIsThereNow(@TempDir Path folder) throws IOException {
        Path app = TwinBuilds.unpack(TwinBuilds.of('a'), folder.resolve("app"));
        String address = Unsigned.hex(TwinBuilds.address());
        List<Dialogue> dialogues = List.of(
                new Dialogue("batch", "{\"module\":\"%s\",\"address\":\"%s\"}".formatted(app, address)),
                new Dialogue("addr2line -f -e " + app, address),
                new Dialogue("llvm-symbolizer --obj " + app, address),
                new Dialogue("llvm-symbolizer", app + " " + address),
                new Dialogue("find -e " + app, "twin.c:4"),
                new Dialogue("symbolize", "#0 0x1 (%s+%s)".formatted(app, address)));
        dialogues.forEach(dialogue -> dialogue.await("build_a"));
        Files.writeString(app, "the start of a copy that is under way");
        // The last names its causes only when its input ends.
        dialogues.subList(0, dialogues.size() - 1).forEach(dialogue -> dialogue.await("not an ELF"));
        TwinBuilds.unpack(TwinBuilds.of('b'), app);
        for (Dialogue dialogue : dialogues) {
            try (dialogue) {
                dialogue.await("build_b");
            }
        }
    }
}
