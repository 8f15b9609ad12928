package org.dwarfline.cli;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.Symbolizer;

/** The run that the launcher records for its AOT cache: each line of src/main/training/commands, in one JVM. */
final class Training {
    private Training() {}

    static void main() throws IOException {
        for (String line : Files.readAllLines(Path.of("commands"))) {
            Console console = new Console(new FileInputStream("addresses"), System.out, System.err, System.getenv());
            if (!line.isBlank() && !line.startsWith("#") && Main.run(List.of(line.split(" +", -1)), console) != 0) {
                System.err.println("training failed: " + line);
            }
        }
        try (Symbolizer symbolizer = Symbolizer.builder().pureJava().build()) {
            symbolizer.open(Path.of("zlib")).resolve(new long[] {0x3000, 0x4000});
        }
        Main.main(new String[] {"--version"});
    }
}
