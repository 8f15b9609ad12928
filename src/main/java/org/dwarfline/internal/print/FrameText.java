package org.dwarfline.internal.print;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.dwarfline.internal.io.Output;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** Writes a function with its place, its inlined callers below it, and source lines if they are wanted. */
public final class FrameText {
    public static final String INDENT = "    ";

    private static final String FUNCTION_COLOUR = "\033[1;33m";
    private static final String LOCATION_COLOUR = "\033[32m";
    private static final String SOURCE_COLOUR = "\033[2m";
    private static final String PLAIN = "\033[0m";
    private static final Text UNKNOWN = Text.of("??");
    private static final Miss NO_LINE = new Miss(Miss.Reason.NO_DEBUG_INFO, "the compiler ties this code to no line");

    private final Output pending;
    private final boolean coloured;
    private final @Nullable SourceLines sources;

    public FrameText(Output pending, boolean coloured, @Nullable SourceLines sources) {
        this.pending = pending;
        this.coloured = coloured;
        this.sources = sources;
    }

    public static boolean hasLine(List<Frame> frames) {
        for (Frame each : frames) {
            SourceLocation location = each.location();
            if (location != null && location.line() != 0) {
                return true;
            }
        }
        return false;
    }

    /** For frames with no line, which have no miss if the line table itself says so. */
    public static Miss whyNoLine(@Nullable Miss miss) {
        return Objects.requireNonNullElse(miss, NO_LINE);
    }

    /** The innermost frame goes on the current line, and no line ending follows the last. */
    public void write(List<Frame> frames, String newline) {
        for (int i = 0; i < frames.size(); i++) {
            if (i > 0) {
                pending.ascii(newline);
                pending.ascii(INDENT + "(inlined by) ");
            }
            Text name = frames.get(i).subprogram().linkageName();
            colour(FUNCTION_COLOUR);
            pending.text(name == null ? UNKNOWN : name.demangled());
            colour(PLAIN);
            SourceLocation location = frames.get(i).location();
            if (location != null) {
                write(location, newline);
            }
        }
    }

    private void write(SourceLocation location, String newline) {
        pending.ascii(" at ");
        colour(LOCATION_COLOUR);
        pending.text(location.path());
        if (location.line() != 0) {
            pending.write(':');
            pending.decimal(location.line());
            if (location.column() != 0) {
                pending.write(':');
                pending.decimal(location.column());
            }
        }
        colour(PLAIN);
        if (sources != null) {
            sources.around(location)
                    .forEach((number, line) -> writeSource(number, line, number == location.line(), newline));
        }
    }

    private void writeSource(int number, Text line, boolean isOwn, String newline) {
        pending.ascii(newline);
        colour(isOwn ? PLAIN : SOURCE_COLOUR);
        pending.ascii(String.format(Locale.ROOT, "%s%s%5d | ", INDENT, isOwn ? ">" : " ", number));
        pending.text(line);
        colour(PLAIN);
    }

    private void colour(String code) {
        if (coloured) {
            pending.ascii(code);
        }
    }
}
