package org.dwarfline.faults;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Jazzer's target. An input's first byte picks one file of the samples, and the rest takes that file's place. */
public final class Fuzzer {
    private static final List<Path> FILES = new ArrayList<>();

    private Fuzzer() {}

    /** Builds the samples, and writes each of their files as an input into the given folder. */
    public static void main(String[] args) throws IOException {
        Samples.build();
        fuzzerInitialize();
        for (int i = 0; i < FILES.size(); i++) {
            byte[] bytes = Files.readAllBytes(FILES.get(i));
            Files.write(
                    Path.of(args[0], "sample" + i),
                    ByteBuffer.allocate(1 + bytes.length)
                            .put((byte) i)
                            .put(bytes)
                            .array());
        }
    }

    public static void fuzzerInitialize() throws IOException {
        FILES.addAll(Samples.filesIn(Samples.FOLDER));
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length == 0) {
            return;
        }
        Path file = FILES.get(Byte.toUnsignedInt(input[0]) % FILES.size());
        byte[] sound = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOfRange(input, 1, input.length));
        try {
            Exercise.run(Samples.FOLDER.resolve(Samples.FOLDER.relativize(file).getName(0)), input.length % 4 == 0);
        } finally {
            Files.write(file, sound);
        }
    }
}
