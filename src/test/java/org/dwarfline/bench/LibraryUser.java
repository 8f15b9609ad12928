package org.dwarfline.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.text.Numbers;

/**
 * Resolves the addresses on standard input through the library, in a JVM with its default settings. The arguments are a
 * file, and how many times to open it afresh. Prints the seconds that each time took.
 */
public final class LibraryUser {
    private LibraryUser() {}

    public static void main(String[] args) throws IOException {
        long[] addresses = new String(System.in.readAllBytes(), UTF_8)
                .lines()
                .mapToLong(Numbers::hex)
                .toArray();
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 1;
        for (int round = 0; round < rounds; round++) {
            long start = System.nanoTime();
            try (Symbolizer symbolizer = Symbolizer.create()) {
                if (symbolizer.open(Path.of(args[0])).resolve(addresses).stream()
                        .allMatch(resolution -> resolution.frames().isEmpty())) {
                    throw new IOException("nothing in " + args[0] + " was resolved");
                }
            }
            System.out.println((System.nanoTime() - start) / 1e9);
        }
    }
}
