package org.dwarfline.cli.dropin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.Failable;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;

/** The source lines that llvm-symbolizer shows under a frame. Safe for any number of threads. */
final class SourceContext {
    private static final long MAX_FILE_SIZE = 16 << 20;
    private static final int MAX_FILES = 16;

    private final int count;
    private final boolean baseNames;
    /** Each char is one byte of the file. */
    private final ConcurrentMap<String, List<String>> files = new ConcurrentHashMap<>();

    SourceContext(int count, boolean baseNames) {
        this.count = count;
        this.baseNames = baseNames;
    }

    /** Like LLVM, it opens the path that the answer shows. It writes nothing if that cannot be read. */
    void write(SourceLocation location, Output out) {
        if (files.size() > MAX_FILES) {
            files.clear();
        }
        List<String> lines = files.computeIfAbsent(
                baseNames ? FileNames.baseName(location.file()) : location.file(), SourceContext::read);
        long first = Math.max(1, Integer.toUnsignedLong(location.line()) - count / 2);
        long last = first + count - 1;
        // LLVM's width is one too small for a power of ten.
        int width = Long.toString(last - 1).length();
        for (long number = first; number <= Math.min(last, lines.size()); number++) {
            out.ascii(
                    StringUtils.leftPad(Long.toString(number), width) + (number == location.line() ? " >: " : "  : "));
            String[] pieces = lines.get((int) number - 1).split("\t", -1);
            for (int i = 0; i < pieces.length; i++) {
                out.text(Text.of(pieces[i].getBytes(ISO_8859_1)));
                out.write(i + 1 < pieces.length ? '\t' : '\n');
            }
        }
    }

    String text(SourceLocation location) {
        Output out = new Output();
        write(location, out);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Failable.run(() -> out.drainTo(bytes));
        return bytes.toString(StandardCharsets.UTF_8);
    }

    private static List<String> read(String file) {
        try {
            return new String(FileSource.readAll(Path.of(file), MAX_FILE_SIZE), ISO_8859_1)
                    .lines()
                    .toList();
        } catch (IOException | InvalidPathException _) {
            return List.of();
        }
    }
}
