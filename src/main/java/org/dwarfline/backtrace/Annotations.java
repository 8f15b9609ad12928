package org.dwarfline.backtrace;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.print.FrameText;
import org.dwarfline.internal.print.SourceLines;
import org.jspecify.annotations.Nullable;

/** Copies a text, adding each frame's function and line at the end of its line, and its inlined callers below. */
final class Annotations implements BacktraceListener {
    private static final int WRITE_SIZE = 1 << 16;

    private final OutputStream out;
    private final @Nullable SourceLines sources;
    private final Output pending = new Output();
    private final FrameText text;
    private String newline = "\n";

    Annotations(OutputStream out, boolean coloured, @Nullable SourceLines sources) {
        this.out = out;
        text = new FrameText(pending, coloured, sources);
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
                pending.ascii(frames.size() == 1 ? " in " : newline + FrameText.INDENT + "(" + (i + 1) + ") in ");
                text.write(frames.get(i).answer().frames(), newline);
            }
        }
        text(bytes, contentEnd, end);
    }

    private static boolean addsSomething(NativeFrame frame) {
        return frame.hasLine() || (!frame.isNamed() && !frame.answer().frames().isEmpty());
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
