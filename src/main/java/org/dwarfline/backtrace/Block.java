package org.dwarfline.backtrace;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.internal.print.FrameText;
import org.dwarfline.model.Shortfall;
import org.jspecify.annotations.Nullable;

/** The lines with frames in a stretch of text. One thread fills it, and any one may then hand it over. */
final class Block {
    /** Its frames are those from {@code firstFrame} up to {@code frameEnd}. */
    private record Marked(long number, int start, int end, int firstFrame, int frameEnd) {}

    private final List<Marked> lines = new ArrayList<>();
    private final List<PendingFrame> pending = new ArrayList<>();

    void add(long number, int start, int end, List<PendingFrame> frames) {
        lines.add(new Marked(number, start, end, pending.size(), pending.size() + frames.size()));
        for (int i = 0; i < frames.size(); i++) {
            pending.add(frames.get(i));
        }
    }

    int frameCount() {
        return pending.size();
    }

    /** Whether more frames of its last stack may follow this line. */
    boolean isAmidStack(long number) {
        return !pending.isEmpty()
                && pending.getLast().rule != PendingFrame.Rule.ALONE
                && number - lines.getLast().number() < FrameReader.MAX_GAP;
    }

    /** Resolves the frames, and gives the listener the text from start to end. Returns how many were real. */
    int handOver(
            byte[] bytes,
            int start,
            int end,
            NamedModules modules,
            BacktraceListener listener,
            Shortfall.Tally shortfalls)
            throws IOException {
        @Nullable NativeFrame[] frames = resolve(modules);
        int done = start;
        int count = 0;
        for (Marked line : lines) {
            List<NativeFrame> real = new ArrayList<>(1);
            List<JsonStrings.End> quoted = new ArrayList<>(0);
            for (int index = line.firstFrame; index < line.frameEnd; index++) {
                if (frames[index] instanceof NativeFrame frame) {
                    real.add(frame);
                    if (pending.get(index).quoted instanceof JsonStrings.End place) {
                        quoted.add(place);
                    }
                    if (!frame.hasLine()) {
                        shortfalls.add(new Shortfall(
                                frame.module(),
                                1,
                                FrameText.whyNoLine(frame.answer().miss())));
                    }
                }
            }
            if (real.isEmpty()) {
                continue;
            }
            if (line.start > done) {
                listener.text(bytes, done, line.start);
            }
            if (!quoted.isEmpty() && listener instanceof Annotations annotations) {
                annotations.jsonLine(bytes, line.start, line.end, real, quoted);
            } else {
                listener.line(line.number, bytes, line.start, line.end, real);
            }
            done = line.end;
            count += real.size();
        }
        if (end > done) {
            listener.text(bytes, done, end);
        }
        return count;
    }

    private @Nullable NativeFrame[] resolve(NamedModules modules) throws IOException {
        try {
            return pending.isEmpty() ? new NativeFrame[0] : PendingFrames.resolve(pending, modules);
        } finally {
            modules.code.release();
        }
    }
}
