package org.dwarfline.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.dwarfline.Binary;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;

/** Answers as short text, such as "leaf main.c:4 < outer main.c:9". */
public final class Chains {
    private Chains() {}

    /** The distinct answers for the bytes of a span. An empty one would pass any test of all its answers. */
    public static List<String> in(Binary binary, Fixture.Span span) {
        assertThat(span.size()).as("the size of %s", span.name()).isPositive();
        return span.addresses()
                .mapToObj(binary::resolve)
                .map(Chains::of)
                .distinct()
                .toList();
    }

    public static String of(Resolution resolution) {
        return resolution.frames().stream().map(Chains::of).collect(Collectors.joining(" < "));
    }

    /** As llvm-symbolizer writes a location. */
    public static String inFull(SourceLocation at) {
        return at == null ? "??:0:0" : at.file() + ":" + at.line() + ":" + at.column();
    }

    private static String of(Frame frame) {
        String name = frame.function() == null ? "??" : frame.function();
        return frame.location() == null
                ? name
                : name + " " + Path.of(frame.location().file()).getFileName() + ":"
                        + frame.location().line();
    }
}
