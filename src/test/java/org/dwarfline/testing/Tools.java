package org.dwarfline.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs compilers and the independent tools that expected values come from. A missing tool fails the test. */
public final class Tools {
    public record Result(int status, String out, String err) {}

    /** The folder of the LLVM that expected values come from. */
    public static final Path LLVM = llvmTools();

    private static final Duration TIME_LIMIT = Duration.ofMinutes(5);

    private Tools() {}

    private static Path llvmTools() {
        try {
            return Path.of(
                    "/usr/lib/llvm-"
                            + Files.readString(Path.of("testdata/llvm-version")).strip(),
                    "bin");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A command with LLVM's tools on its path, and with no debuginfod servers. */
    public static ProcessBuilder prepare(List<String> command) {
        List<String> words = new ArrayList<>(command);
        if (Files.exists(LLVM.resolve(words.getFirst()))) {
            words.set(0, LLVM.resolve(words.getFirst()).toString());
        }
        ProcessBuilder builder = new ProcessBuilder(words);
        builder.environment().remove("DEBUGINFOD_URLS");
        builder.environment().merge("PATH", LLVM.toString(), (path, llvm) -> llvm + ":" + path);
        return builder;
    }

    /** Every tool starts here, and is killed with its children at the time limit. */
    public static Process start(ProcessBuilder builder) throws IOException {
        Process process = builder.start();
        var _ = process.onExit()
                .orTimeout(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(_ -> {
                    System.err.println("killed after " + TIME_LIMIT.toSeconds() + " s: " + builder.command());
                    process.descendants().forEach(ProcessHandle::destroyForcibly);
                    return process.destroyForcibly();
                });
        return process;
    }

    public static Result attempt(Map<String, String> environment, String input, List<String> command) {
        try {
            Path in = Files.writeString(Files.createTempFile("dwarfline", ".in"), input);
            Path out = Files.createTempFile("dwarfline", ".out");
            Path err = Files.createTempFile("dwarfline", ".err");
            try {
                ProcessBuilder builder = prepare(command)
                        .redirectInput(in.toFile())
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile());
                builder.environment().putAll(environment);
                int status = start(builder).onExit().join().exitValue();
                return new Result(
                        status, new String(Files.readAllBytes(out), UTF_8), new String(Files.readAllBytes(err), UTF_8));
            } finally {
                for (Path file : List.of(in, out, err)) {
                    Files.delete(file);
                }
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
