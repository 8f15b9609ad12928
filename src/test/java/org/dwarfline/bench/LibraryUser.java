package org.dwarfline.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.text.Numbers;

/** Resolves the addresses on standard input through the library, in a JVM with its default settings. */
public final class LibraryUser {
    private LibraryUser() {}

    public static void main(String[] args) throws IOException {
        long[] addresses = new String(System.in.readAllBytes(), UTF_8)
                .lines()
                .mapToLong(Numbers::hex)
                .toArray();
        try (Symbolizer symbolizer = Symbolizer.create()) {
            System.out.println(
                    symbolizer.open(Path.of(args[0])).resolve(addresses).size());
        }
    }
}
