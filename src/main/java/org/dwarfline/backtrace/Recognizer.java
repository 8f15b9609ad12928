package org.dwarfline.backtrace;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.dwarfline.internal.text.LineReader;
import org.jspecify.annotations.Nullable;

/** Shows a line to the readers that want it, as its printer wrote it. For one text, on one thread. */
final class Recognizer {
    private static final int MAX_QUOTED_BEFORE = 2048;

    final LinePrefilter prefilter;

    private final List<FrameReader> readers = new ArrayList<>();
    private final FrameReader[] withoutClues;
    private final ColourCodes colourCodes = new ColourCodes();
    private @Nullable FrameReader waiting;

    /** How many line breaks there have been within JSON strings. */
    private long quotedBreaks;

    Recognizer(NamedModules modules) {
        for (BacktraceFormat format : BacktraceFormat.values()) {
            readers.add(format.reader.apply(modules));
        }
        prefilter = new LinePrefilter(readers);
        withoutClues =
                readers.stream().filter(reader -> reader.clues().isEmpty()).toArray(FrameReader[]::new);
    }

    /** The frames of the input's current line. */
    List<PendingFrame> read(LineReader input) {
        return input.findings() == 0
                        && waiting == null
                        && wantingWithoutClues(input.bytes(), input.start(), input.end()) == 0
                ? List.of()
                : decode(input);
    }

    private int wantingWithoutClues(byte[] bytes, int start, int end) {
        int wanting = 0;
        for (FrameReader reader : withoutClues) {
            wanting |= reader.wants(bytes, start, end) ? 1 << readers.indexOf(reader) : 0;
        }
        return wanting;
    }

    private List<PendingFrame> decode(LineReader input) {
        List<PendingFrame> frames = new ArrayList<>(1);
        int lineStart = input.start();
        StringBuilder quoted = new StringBuilder(0);
        Supplier<String> previous = () -> ColourCodes.without(input.textBefore(lineStart) + quoted);
        boolean isJson = JsonStrings.visit(
                input.bytes(), lineStart, input.end(), (bytes, start, end, place, isText, followsBreak) -> {
                    quotedBreaks += followsBreak ? 1 : 0;
                    int first = frames.size();
                    read(bytes, start, end, LinePrefilter.ENCODED, isText, input.number(), previous, frames);
                    frames.subList(first, frames.size()).forEach(frame -> frame.quoted = place);
                    quoted.append(new String(bytes, start, end - start, StandardCharsets.UTF_8))
                            .append('\n');
                    quoted.delete(0, Math.max(0, quoted.length() - MAX_QUOTED_BEFORE));
                });
        if (!isJson) {
            read(input.bytes(), lineStart, input.end(), input.findings(), true, input.number(), previous, frames);
        }
        return frames;
    }

    /** The first reader that finds any frame has the line. A value that is not {@code isText} is no bare address. */
    private void read(
            byte[] bytes,
            int start,
            int end,
            int findings,
            boolean isText,
            long number,
            Supplier<String> previous,
            List<PendingFrame> frames) {
        if ((findings & LinePrefilter.ENCODED) != 0) {
            int length = colourCodes.remove(bytes, start, end);
            byte[] plain = colourCodes.result();
            read(
                    plain,
                    0,
                    length,
                    prefilter.scan(plain, 0, length) & ~LinePrefilter.ENCODED,
                    isText,
                    number,
                    previous,
                    frames);
            return;
        }
        // A crash report is full of numbers that are no frames.
        int wanting = findings | (isText && waiting == null ? wantingWithoutClues(bytes, start, end) : 0);
        if (wanting == 0 && waiting == null) {
            return;
        }
        String text = new String(bytes, start, end - start, StandardCharsets.UTF_8).stripTrailing();
        if (waiting != null) {
            waiting.follow(text);
            waiting = waiting.isWaiting() ? waiting : null;
        }
        LogLine line = new LogLine(number + quotedBreaks, text, previous);
        int first = frames.size();
        for (int left = wanting; left != 0 && frames.size() == first; left &= left - 1) {
            FrameReader reader = readers.get(Integer.numberOfTrailingZeros(left));
            try {
                reader.read(line, frames);
            } catch (BoundedText.Exhausted _) {
                // No printer writes such a line, so it has no more frames of this format.
            }
            waiting = reader.isWaiting() ? reader : waiting;
        }
        for (int i = first; i < frames.size(); i++) {
            frames.get(i).line = line.number();
        }
    }

    boolean isWaiting() {
        return waiting != null;
    }

    void stopWaiting() {
        readers.forEach(FrameReader::stopWaiting);
        waiting = null;
    }
}
