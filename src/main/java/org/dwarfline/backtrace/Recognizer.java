package org.dwarfline.backtrace;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.internal.text.LineReader;
import org.jspecify.annotations.Nullable;

/** Shows a line to the readers that want it. For one text, on one thread. */
final class Recognizer {
    final LinePrefilter prefilter;

    private final List<FrameReader> readers = new ArrayList<>();
    private final FrameReader[] withoutClues;
    private @Nullable FrameReader waiting;

    Recognizer(NamedModules modules) {
        for (BacktraceFormat format : BacktraceFormat.values()) {
            readers.add(format.reader.apply(modules));
        }
        prefilter = new LinePrefilter(readers);
        withoutClues =
                readers.stream().filter(reader -> reader.clues().isEmpty()).toArray(FrameReader[]::new);
    }

    /** The frames of the input's current line. The first reader that finds any has the line. */
    List<PendingFrame> read(LineReader input) {
        int wanting = input.findings();
        // A crash report is full of numbers that are no frames.
        for (int i = 0; wanting == 0 && waiting == null && i < withoutClues.length; i++) {
            wanting = withoutClues[i].wants(input.bytes(), input.start(), input.end())
                    ? 1 << readers.indexOf(withoutClues[i])
                    : 0;
        }
        return wanting == 0 && waiting == null ? List.of() : read(input, wanting);
    }

    private List<PendingFrame> read(LineReader input, int wanting) {
        int start = input.start();
        String text = new String(input.bytes(), start, input.end() - start, StandardCharsets.UTF_8).stripTrailing();
        if (waiting != null) {
            waiting.follow(text);
            waiting = waiting.isWaiting() ? waiting : null;
        }
        LogLine line = new LogLine(input.number(), text, () -> input.textBefore(start));
        List<PendingFrame> frames = new ArrayList<>(1);
        for (int left = wanting; left != 0 && frames.isEmpty(); left &= left - 1) {
            FrameReader reader = readers.get(Integer.numberOfTrailingZeros(left));
            reader.read(line, frames);
            waiting = reader.isWaiting() ? reader : waiting;
        }
        return frames;
    }

    boolean isWaiting() {
        return waiting != null;
    }

    void stopWaiting() {
        readers.forEach(FrameReader::stopWaiting);
        waiting = null;
    }
}
