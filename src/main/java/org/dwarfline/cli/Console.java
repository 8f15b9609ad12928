package org.dwarfline.cli;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.dwarfline.internal.io.RawPaths;
import org.dwarfline.model.Text;

/** A command's standard streams and environment. Results are written in large pieces, so {@code out} needs no buffer. */
public record Console(InputStream in, OutputStream out, PrintStream err, Map<String, String> environment) {
    /** What stands for standard input or output among file names. */
    static final String STANDARD_STREAM = "-";

    /** A file, which may be a pipe, or standard input. */
    InputStream open(String file) throws IOException {
        if (file.equals(STANDARD_STREAM)) {
            return in;
        }
        try {
            return RawPaths.open(Path.of(file), FileInputStream::new);
        } catch (FileNotFoundException e) {
            // Its message is "FILE (CAUSE)".
            throw new IOException(String.valueOf(e.getMessage()).replaceFirst(" \\(([^(]*)\\)$", ": $1"), e);
        }
    }

    boolean wantsColour() {
        return environment.getOrDefault("NO_COLOR", "").isEmpty()
                && !environment.getOrDefault("TERM", "").equals("dumb")
                && isTerminal(1);
    }

    /** {@code System.console} wants both standard input and output to be one, which a filter's seldom are. */
    boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return out instanceof FileOutputStream && (device.startsWith("/dev/pts/") || device.startsWith("/dev/tty"));
        } catch (IOException e) {
            return false;
        }
    }

    /** Writes a diagnostic, as one line whatever it quotes. */
    public void report(String message) {
        err.println("dwarfline: " + Text.of(message));
    }

    void print(String text) throws IOException {
        out.write(text.getBytes(StandardCharsets.UTF_8));
    }
}
