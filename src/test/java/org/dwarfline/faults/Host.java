package org.dwarfline.faults;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;

/** A program that embeds the library, for tests that need a JVM of their own. It closes nothing at its end. */
public final class Host {
    private Host() {}

    /** Opens the files in turn 10,000 times, and prints its use of memory, descriptors and threads after each fifth. */
    public static void main(String[] files) throws IOException {
        for (int round = 1; round <= 10_000; round++) {
            Symbolizer symbolizer = Symbolizer.create();
            Binary binary = symbolizer.open(Path.of(files[round % files.length]));
            long main = binary.symbolsNamed("main").get(0).start().value();
            if (binary.resolve(LongStream.range(main, main + 40).toArray())
                            .toString()
                            .isEmpty()
                    || round < 10_000) {
                symbolizer.close();
            }
            if (round % 2000 == 0) {
                String status = Files.readString(Path.of("/proc/self/status"));
                System.out.println(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1") + " "
                        + new File("/proc/self/fd").list().length + " " + Thread.activeCount());
            }
        }
    }
}
