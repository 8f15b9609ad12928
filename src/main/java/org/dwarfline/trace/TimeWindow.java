package org.dwarfline.trace;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.function.LongUnaryOperator;
import org.dwarfline.internal.format.ctf.Event;
import org.jspecify.annotations.Nullable;

/** The times that a listing is between, which are both included. */
final class TimeWindow {
    /** Given the time of the trace's first event, whose day a time of day is on. */
    private final LongUnaryOperator beginGiven;

    private final LongUnaryOperator endGiven;
    private boolean isAnchored;
    private long begin;
    private long end;

    /**
     * Each is {@code [YYYY-MM-DD ]HH:MM[:SS[.NS]]} in the clock's zone, {@code SECONDS[.NS]}, or null for no limit.
     *
     * @throws IllegalArgumentException if one is no time, or they are in the wrong order
     */
    TimeWindow(@Nullable String begin, @Nullable String end, TraceClock clock) {
        beginGiven = begin == null ? _ -> Long.MIN_VALUE : parse(begin, clock);
        endGiven = end == null ? _ -> Long.MAX_VALUE : parse(end, clock);
        if (begin != null
                && end != null
                && isTimeOfDay(begin) == isTimeOfDay(end)
                && beginGiven.applyAsLong(0) > endGiven.applyAsLong(0)) {
            throw new IllegalArgumentException("the beginning is after the end");
        }
    }

    private static boolean isTimeOfDay(String text) {
        return text.contains(":") && !text.contains("-");
    }

    private static LongUnaryOperator parse(String given, TraceClock clock) {
        // The brackets are those around a listing's times.
        String text = given.replaceAll("[\\[\\]]", "").strip();
        try {
            if (isTimeOfDay(text)) {
                LocalTime time = LocalTime.parse(text);
                return first -> clock.nanos(clock.local(first).toLocalDate().atTime(time));
            }
            long nanos = text.matches("-?\\d{1,19}(\\.\\d{1,9})?")
                    ? new BigDecimal(text).movePointRight(9).longValueExact()
                    : clock.nanos(LocalDateTime.parse(text.contains(":") ? text.replace(' ', 'T') : text + "T00:00"));
            return _ -> nanos;
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(
                    "'" + given + "' is not a time; give [YYYY-MM-DD ]HH:MM[:SS[.NS]] or SECONDS[.NS]");
        }
    }

    /** Negative before the window, 0 in it, and positive after it. An event with no time is in it. */
    int place(long time) {
        if (time == Event.NO_TIME) {
            return 0;
        }
        if (!isAnchored) {
            begin = beginGiven.applyAsLong(time);
            end = endGiven.applyAsLong(time);
            isAnchored = true;
        }
        return time < begin ? -1 : time > end ? 1 : 0;
    }
}
