package org.dwarfline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.testing.Cores.at;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dwarfline.testing.Cores;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Json;
import org.dwarfline.testing.Marks;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoreTest {
    private final Path program = Cores.dies("clang -w -fuse-ld=lld");
    private final Path core = Cores.of(program, "plain");

    @Test
    void printsTheSignalAndThenTheCrashedThread() {
        Tools.Result result = Commands.run("", "core --context 0", core);
        assertThat(result.status()).isZero();
        assertThat(result.out())
                .containsPattern(
                        "\\AProcess (\\d+) .* got SIGSEGV \\(address not mapped\\) at 0x8\n\nThread \\1 \\(crashed\\)\n"
                                + "#0  0x\\p{XDigit}{16} \\(binary\\+0x\\p{XDigit}+\\) in store at ")
                .contains("*nowhere = value;");
        assertThat(Marks.framesIn(result.out()))
                .startsWith("store " + at("dies.c", "store"), "leaf " + at("dies.c", "leaf"));
        assertThat(Commands.run("", "core", Cores.of(program, "handler")).out())
                .contains("got SIGABRT (sent by process ", "<signal handler called>");
        assertThat(Commands.run("", "core", Cores.of(program, "null")).out()).contains("[guess] in main");
    }

    @Test
    void writesAnObjectForEachFrame() {
        List<Map<String, String>> records = Json.lines(
                Commands.run("", "core --format jsonl --max-frames 2", core).out());
        assertThat(records).hasSize(6);
        assertThat(records.getFirst())
                .containsEntry("/signal", "SIGSEGV")
                .containsEntry("/fault_address", "0x8")
                .containsEntry("/module", program.toString())
                .containsEntry("/frames/0/function", "store")
                .containsEntry("/frames/1/function", "leaf");
        assertThat(new Fixture(program).symbol("leaf").addresses())
                .contains(Long.decode(records.getFirst().get("/address")));
        assertThat(records.get(1).get("/early_end")).contains("limit of 2");
        assertThat(records.get(2)).containsEntry("/index", "0").doesNotContainKey("/signal");
    }

    @Test
    void infoSaysWhatEachModuleLacks(@TempDir Path folder) throws IOException {
        Path whole = Cores.dies("gcc -fomit-frame-pointer");
        Path app = Files.copy(whole, folder.resolve("app"));
        Cores.dump(folder.resolve("core"), "SIGSEGV", app);
        Tools.run("strip", app);
        assertThat(Commands.run("", "info", folder.resolve("core")).out())
                .containsSubsequence(
                        "SIGSEGV",
                        "module:        " + app,
                        new Fixture(whole).buildId(),
                        "executable:    " + app,
                        "lines:         not found",
                        "lacks:         debug information",
                        "libc.so.6");
        Files.delete(app);
        assertThat(Commands.run("", "info", folder.resolve("core")).out())
                .contains("lacks:         call-frame information: " + app + ": No such file");
    }

    @Test
    void saysThatAGivenFileIsOfNoModule() {
        Path other = Cores.dies("gcc -fomit-frame-pointer");
        assertThat(Commands.run("", "core -e", other, core).err()).contains(other + ", which is not used");
        assertThat(Commands.run("", "core -e", program, core).err()).doesNotContain("not used");
    }

    @Test
    void refusesWhatIsNotACoreByName(@TempDir Path folder) throws IOException {
        Tools.run("gzip -1", Files.copy(core, folder.resolve("core")));
        Map<Path, String> causes = Map.of(
                program,
                "not a core dump",
                folder.resolve("core.gz"),
                "compressed",
                Files.createFile(folder.resolve("empty")),
                "empty",
                folder.resolve("absent"),
                "No such file");
        causes.forEach((file, cause) -> {
            Tools.Result result = Commands.run("", "core", file);
            assertThat(result.status()).isEqualTo(1);
            assertThat(result.err()).contains(file + ": ", cause);
        });
        assertThat(Commands.run("", "core -e /no/such/app", core).err()).contains("/no/such/app: No such file");
        assertThat(Commands.run("", "core --max-frames 0", core).status()).isEqualTo(2);
    }
}
