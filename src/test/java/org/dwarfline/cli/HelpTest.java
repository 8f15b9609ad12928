package org.dwarfline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HelpTest {
    @ParameterizedTest
    @ValueSource(strings = {"symbolize", "trace", "batch", "addr2line", "llvm-symbolizer", "find", "index", "info"})
    void helpShowsACommandsOwnHelp(String command) {
        assertThat(Commands.run("", "help", command).out())
                .startsWith("Usage: dwarfline " + command + " ")
                .contains("--debug-dir=DIR");
    }
}
