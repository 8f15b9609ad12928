package org.dwarfline.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Lines of testdata/crash that a comment names, so that expected lines come from the source. */
public final class Marks {
    private Marks() {}

    /** Such as "trace.c:13". */
    public static String at(String file, String mark) {
        try {
            List<String> lines = Files.readAllLines(Path.of("testdata/crash", file));
            int index = IntStream.range(0, lines.size())
                    .filter(i -> lines.get(i).matches(".*@" + mark + "\\b.*"))
                    .findFirst()
                    .orElseThrow();
            return file + ":" + (index + 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each "FUNCTION FILE:LINE" that an annotated text gives, without folders and columns. */
    public static List<String> framesIn(String annotated) {
        return Pattern.compile("(?m)(?:.* in |\\(inlined by\\) )(.+) at (?:.*/)?([\\w.-]+:\\d+)(?::\\d+)?\r?$")
                .matcher(annotated)
                .results()
                .map(found -> found.group(1) + " " + found.group(2))
                .toList();
    }
}
