package org.dwarfline.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.testing.Tools;

/** The measurements of one part of docs/performance.md. */
abstract class Part {
    static final String LAUNCHER = "target/dwarfline/bin/dwarfline";
    static final String OURS = LAUNCHER + " addr2line -f -i -e";
    static final List<String> HELLO = Tools.words("java -cp target/test-classes", HelloWorld.class.getName());
    static final Path NO_INPUT = Path.of("/dev/null");

    final Path corpus = Path.of(System.getProperty("corpus"));
    final boolean quick = Boolean.getBoolean("quick");
    final StringBuilder text = new StringBuilder();

    abstract void measure() throws IOException;

    final void line(String line) {
        System.out.println(line);
        text.append(line).append('\n');
    }
}
