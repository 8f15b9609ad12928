package org.dwarfline.backtrace;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Shortfall;
import org.dwarfline.model.SourceLocation;

/** Counts, by module, the frames that got no line, while passing the text on. */
final class Shortfalls implements BacktraceListener {
    private static final Miss NO_LINE = new Miss(Miss.Reason.NO_DEBUG_INFO, "the compiler ties this code to no line");

    private final BacktraceListener next;
    private final Shortfall.Tally tally = new Shortfall.Tally();

    private long frameCount;

    Shortfalls(BacktraceListener next) {
        this.next = next;
    }

    static boolean hasLine(NativeFrame frame) {
        for (Frame each : frame.answer().frames()) {
            SourceLocation location = each.location();
            if (location != null && location.line() != 0) {
                return true;
            }
        }
        return false;
    }

    long frameCount() {
        return frameCount;
    }

    List<Shortfall> all() {
        return tally.all();
    }

    @Override
    public void text(byte[] bytes, int start, int end) throws IOException {
        next.text(bytes, start, end);
    }

    @Override
    public void line(long number, byte[] bytes, int start, int end, List<NativeFrame> frames) throws IOException {
        frameCount += frames.size();
        for (NativeFrame frame : frames) {
            if (!hasLine(frame)) {
                tally.add(new Shortfall(
                        frame.module(),
                        1,
                        Objects.requireNonNullElse(frame.answer().miss(), NO_LINE)));
            }
        }
        next.line(number, bytes, start, end, frames);
    }

    @Override
    public void flush() throws IOException {
        next.flush();
    }
}
