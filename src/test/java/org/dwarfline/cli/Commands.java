package org.dwarfline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;
import org.dwarfline.testing.Tools;

/** Runs the command line inside the test's JVM. */
public final class Commands {
    private Commands() {}

    public static Tools.Result run(String input, String command, Object... further) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(
                new ByteArrayInputStream(input.getBytes(UTF_8)), out, new PrintStream(err, true, UTF_8), Map.of());
        int status = Main.run(Tools.words(command, further), console);
        return new Tools.Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
