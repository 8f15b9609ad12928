package org.dwarfline.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangingFilesTest {
    private final Fixture old = Fixture.mixed("g++ -g -O1");
    private final Fixture rebuilt = Fixture.mixed("g++ -g -O2");

    @ParameterizedTest
    @CsvSource({
        "false, cp",
        "false, truncate",
        "false, rm",
        "false, mv",
        "true, cp",
        "true, truncate",
        "true, rm",
        "true, mv"
    })
    void noAnswerIsFromAnotherBuildAndOpeningAgainGivesTheNewOne(boolean isIndex, String change, @TempDir Path folder)
            throws IOException {
        try (Symbolizer symbolizer =
                Symbolizer.builder().warnings(warning -> {}).build()) {
            Map<Fixture, Path> files = new HashMap<>();
            for (Fixture build : List.of(old, rebuilt)) {
                Path file = folder.resolve("build" + files.size());
                files.put(
                        build,
                        isIndex
                                ? symbolizer.open(build.path()).saveIndex(file).path()
                                : Files.copy(build.path(), file));
            }
            Path path = files.get(old);
            Path spare = Files.copy(files.get(rebuilt), folder.resolve("spare"));
            Binary open = symbolizer.open(path);
            switch (change) {
                case "truncate" -> Tools.run("truncate -s 100", path);
                case "rm" -> Files.delete(path);
                default -> Tools.run(change, spare, path);
            }
            boolean losesUnreadBlocks = isIndex && change.matches("cp|truncate");
            for (long address : old.functionAddresses()) {
                Resolution answer = open.resolve(address);
                if (losesUnreadBlocks && answer.frames().isEmpty()) {
                    assertThat(answer.miss()).isNotNull().returns(Miss.Reason.DAMAGED_INDEX, Miss::reason);
                } else {
                    assertThat(answer).isEqualTo(symbolizer.open(old.path()).resolve(address));
                }
            }
            Tools.run("cp", files.get(rebuilt), path);
            long[] addresses = rebuilt.functionAddresses();
            assertThat(symbolizer.open(path).resolve(addresses))
                    .isEqualTo(symbolizer.open(rebuilt.path()).resolve(addresses));
        }
    }
}
