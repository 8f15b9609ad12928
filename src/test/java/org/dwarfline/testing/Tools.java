package org.dwarfline.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs compilers and the independent tools that expected values come from. A missing tool fails the test. */
public final class Tools {
    public record Result(int status, String out, String err) {}

    private Tools() {}

    public static Result attempt(Map<String, String> environment, String input, List<String> command) {
        try {
            Path in = Files.writeString(Files.createTempFile("dwarfline", ".in"), input);
            Path err = Files.createTempFile("dwarfline", ".err");
            try {
                ProcessBuilder builder =
                        new ProcessBuilder(command).redirectInput(in.toFile()).redirectError(err.toFile());
                builder.environment().remove("DEBUGINFOD_URLS");
                builder.environment().putAll(environment);
                Process process = builder.start();
                String out = new String(process.getInputStream().readAllBytes(), UTF_8);
                return new Result(process.onExit().join().exitValue(), out, Files.readString(err));
            } finally {
                Files.delete(in);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The output of a command that must succeed. The command is split at spaces; the further words are not. */
    public static String feed(String input, String command, Object... further) {
        List<String> words = words(command, further);
        Result result = attempt(Map.of(), input, words);
        assertThat(result.status()).as("%s: %s", words, result.err()).isZero();
        return result.out();
    }

    public static String run(String command, Object... further) {
        return feed("", command, further);
    }

    public static List<String> words(String command, Object... further) {
        return Stream.concat(
                        Arrays.stream(command.trim().split(" +")),
                        Arrays.stream(further).map(String::valueOf))
                .toList();
    }
}
