package org.dwarfline.backtrace;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.json.JsonOutput;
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
        write(frames, pending, text, newline);
        text(bytes, contentEnd, end);
    }

    /** A line of JSON, which stays one. Each frame has its place, at the end of a line within a string. */
    void jsonLine(byte[] bytes, int start, int end, List<NativeFrame> frames, List<JsonStrings.End> places)
            throws IOException {
        Output added = new Output();
        FrameText plain = new FrameText(added, false, sources);
        int copied = start;
        for (int first = 0, next = 0; first < frames.size(); first = next) {
            JsonStrings.End place = places.get(first);
            while (next < frames.size() && places.get(next).equals(place)) {
                next++;
            }
            write(frames.subList(first, next), added, plain, "\n");
            String escaped = added.takeFrom(0);
            for (int i = 0; i < place.depth(); i++) {
                new JsonOutput(added).string(escaped);
                escaped = StringUtils.substring(added.takeFrom(0), 1, -1);
            }
            text(bytes, copied, place.offset());
            pending.write(escaped.getBytes(StandardCharsets.UTF_8));
            copied = place.offset();
        }
        text(bytes, copied, end);
    }

    private static void write(List<NativeFrame> frames, Output target, FrameText writer, String lineEnd) {
        for (int i = 0; i < frames.size(); i++) {
            if (addsSomething(frames.get(i))) {
                target.ascii(frames.size() == 1 ? " in " : lineEnd + FrameText.INDENT + "(" + (i + 1) + ") in ");
                writer.write(frames.get(i).answer().frames(), lineEnd);
            }
        }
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
