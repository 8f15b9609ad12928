package org.dwarfline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InfoTest {
    @Test
    void showsWhatWasUsedWhatWasRefusedAndWhatToDo(@TempDir Path folder) throws IOException {
        Path original = Fixture.ofCase("debuglink-stripped").path();
        String id = Tools.run("llvm-readelf -n", original).replaceFirst("(?s).*Build ID: (\\w+).*", "$1");
        Path app = Files.copy(original, folder.resolve("app"));
        Files.copy(Fixture.demo().path(), folder.resolve("binary.debug"));

        assertThat(Commands.run("", "info", app).out())
                .containsIgnoringWhitespaces("format: ELF", "build id: " + id, "DWARF: not found", "advice: install")
                .containsPattern("refused: +/usr/lib/debug/.build-id/.*: No such file")
                .containsPattern("refused: +" + folder + "/binary.debug: its build id is \\w+, not " + id);
        assertThat(Commands.run("", "info --debug-dir", original.getParent(), app)
                        .out())
                .containsIgnoringWhitespaces(
                        "DWARF: " + original + ".debug", "symbols: .symtab of " + original + ".debug")
                .doesNotContain("advice");
    }

    @Test
    void exitsWithOneForBadInputAndTwoForBadUsage() {
        assertThat(Commands.run("", "info nowhere").status()).isEqualTo(1);
        assertThat(Commands.run("", "info --debug-dir nowhere pom.xml").err()).contains("nowhere: not a directory");
        assertThat(Commands.run("", "info").status()).isEqualTo(2);
    }
}
