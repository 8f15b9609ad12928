package org.dwarfline.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.dwarfline.model.Text;

/** A command's standard streams and environment. Results are written in large pieces, so {@code out} needs no buffer. */
record Console(InputStream in, OutputStream out, PrintStream err, Map<String, String> environment) {
    /** Writes a diagnostic, as one line whatever it quotes. */
    void report(String message) {
        err.println("dwarfline: " + Text.of(message));
    }

    void print(String text) throws IOException {
        out.write(text.getBytes(StandardCharsets.UTF_8));
    }
}
