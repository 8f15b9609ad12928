package org.dwarfline.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Measures the parts of docs/performance.md that are named, or all, and rewrites each between its markers. */
public final class Report {
    private static final Path PAGE = Path.of("docs/performance.md");
    private static final String END = "<!-- to here -->";

    private Report() {}

    public static void main(String[] names) throws IOException {
        Locale.setDefault(Locale.ROOT);
        for (Part part : List.of(
                new LookUps(),
                new Library(),
                new Packagings(),
                new Indexes(),
                new Queries(),
                new Backtraces(),
                new CoreDumps(),
                new Traces(),
                new Profiles(),
                new Batches(),
                new SmallContainer(),
                new Width())) {
            String name = part.getClass().getSimpleName().toLowerCase(Locale.ROOT);
            if (names.length == 0 || List.of(names).contains(name)) {
                part.measure();
                if (!part.quick) {
                    rewrite("<!-- from scripts/bench " + name + " -->\n", part.text);
                }
            }
        }
    }

    private static void rewrite(String marker, CharSequence text) throws IOException {
        String page = Files.readString(PAGE);
        int start = page.indexOf(marker);
        Files.writeString(PAGE, page.substring(0, start) + marker + text + page.substring(page.indexOf(END, start)));
    }
}
