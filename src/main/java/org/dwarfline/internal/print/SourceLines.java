package org.dwarfline.internal.print;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;

/** The lines of source files around a location, from this machine's files. */
public final class SourceLines {
    private static final long MAX_FILE_SIZE = 16 << 20;
    private static final int MAX_FILES = 16;

    private final int distance;
    private final Map<String, List<String>> files = new HashMap<>();

    public SourceLines(int distance) {
        this.distance = distance;
    }

    /** By line number; empty if the file is not here, or is too short to be the one that was compiled. */
    Map<Integer, Text> around(SourceLocation location) {
        if (files.size() >= MAX_FILES) {
            forget();
        }
        List<String> lines = files.computeIfAbsent(location.file(), SourceLines::read);
        Map<Integer, Text> shown = new TreeMap<>();
        int line = location.line();
        long last = line >= 1 && line <= lines.size() ? Math.min(lines.size(), (long) line + distance) : 0;
        for (int number = Math.max(1, line - distance); number <= last; number++) {
            shown.put(number, Text.of(lines.get(number - 1).replace("\t", "    ")));
        }
        return shown;
    }

    public void forget() {
        files.clear();
    }

    private static List<String> read(String file) {
        try {
            byte[] bytes = FileSource.readAll(Path.of(file), MAX_FILE_SIZE);
            return new String(bytes, StandardCharsets.UTF_8).lines().toList();
        } catch (IOException | InvalidPathException e) {
            return List.of();
        }
    }
}
