package org.dwarfline.backtrace;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import org.dwarfline.internal.io.Output;
import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** Copies a text, adding each frame's function and line at the end of its line, and its inlined callers below. */
final class Annotations implements BacktraceListener {
    private static final int WRITE_SIZE = 1 << 16;
    private static final String FUNCTION_COLOUR = "\033[1;33m";
    private static final String LOCATION_COLOUR = "\033[32m";
    private static final String SOURCE_COLOUR = "\033[2m";
    private static final String PLAIN = "\033[0m";
    private static final Text UNKNOWN = Text.of("??");
    private static final String INDENT = "    ";

    private final OutputStream out;
    private final boolean coloured;
    private final @Nullable SourceLines sources;
    private final Output pending = new Output();
    private String newline = "\n";

    Annotations(OutputStream out, boolean coloured, @Nullable SourceLines sources) {
        this.out = out;
        this.coloured = coloured;
        this.sources = sources;
    }

    @Override
    public void text(byte[] bytes, int start, int end) throws IOException {
        if (pending.size() + end - start < WRITE_SIZE) {
            pending.write(bytes, start, end - start);
        } else {
            pending.drainTo(out);
            out.write(bytes, start, end - start);
        }
    }

    @Override
    public void line(long number, byte[] bytes, int start, int end, List<NativeFrame> frames) throws IOException {
        int contentEnd = end;
        while (contentEnd > start && (bytes[contentEnd - 1] == '\n' || bytes[contentEnd - 1] == '\r')) {
            contentEnd--;
        }
        // A last line with no ending goes on with that of the lines before it.
        newline = contentEnd == end
                ? newline
                : new String(bytes, contentEnd, end - contentEnd, StandardCharsets.US_ASCII);
        text(bytes, start, contentEnd);
        for (int i = 0; i < frames.size(); i++) {
            if (addsSomething(frames.get(i))) {
                pending.ascii(frames.size() == 1 ? " in " : newline + INDENT + "(" + (i + 1) + ") in ");
                write(frames.get(i).answer().frames());
            }
        }
        text(bytes, contentEnd, end);
    }

    private static boolean addsSomething(NativeFrame frame) {
        return frame.hasLine() || (!frame.isNamed() && !frame.answer().frames().isEmpty());
    }

    private void write(List<Frame> frames) {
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
                write(location);
            }
        }
    }

    private void write(SourceLocation location) {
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
            sources.around(location).forEach((number, line) -> writeSource(number, line, number == location.line()));
        }
    }

    private void writeSource(int number, Text line, boolean isOwn) {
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

    @Override
    public void flush() throws IOException {
        pending.drainTo(out);
        out.flush();
        if (sources != null) {
            sources.forget();
        }
    }
}
