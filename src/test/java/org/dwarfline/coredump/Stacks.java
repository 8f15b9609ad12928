package org.dwarfline.coredump;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;

/** A core's stacks, in the forms that tests compare. */
final class Stacks {
    private Stacks() {}

    static Symbolizer.Builder offline() {
        return Symbolizer.builder().environment(Map.of());
    }

    static List<CoreThread> of(Path core) throws IOException {
        return of(offline(), core);
    }

    static List<CoreThread> of(Symbolizer.Builder search, Path core, Path... given) throws IOException {
        try (Symbolizer symbolizer = search.build();
                CoreDump dump = CoreDump.open(symbolizer, core, List.of(given))) {
            return dump.threads(10_000);
        }
    }

    static Map<Long, List<Long>> addresses(List<CoreThread> threads) {
        return threads.stream().collect(Collectors.toMap(CoreThread::id, Stacks::addresses));
    }

    static List<Long> addresses(CoreThread thread) {
        return thread.frames().stream().map(frame -> frame.address().value()).toList();
    }

    /** Each "FUNCTION FILE:LINE", with inlined calls, and without folders. */
    static List<String> lines(CoreThread thread) {
        return thread.frames().stream()
                .flatMap(frame -> frame.answer().frames().stream())
                .map(Stacks::line)
                .toList();
    }

    private static String line(Frame frame) {
        SourceLocation at = frame.location();
        return frame.function() + (at == null ? "" : " " + FileNames.baseName(at.file()) + ":" + at.line());
    }
}
