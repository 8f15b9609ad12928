package org.dwarfline.trace;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.dwarfline.Symbolizer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the CTF traces in or below some folders, merged by time. Events of LTTng's user-space tracer come with their
 * debug information. A reader is iterated or written once, by one thread at a time. It keeps no file open, and so needs
 * no closing. Damage ends nothing: what can be read is read, and {@link #damage} says what could not.
 *
 * <pre>{@code
 * try (Symbolizer symbolizer = Symbolizer.create()) {
 *     for (TracedEvent event : TraceReader.open(symbolizer, Path.of("my-session"))) {
 *         System.out.println(event.name() + " " + event.fields() + " " + event.debugInfo().src());
 *     }
 * }
 * }</pre>
 */
public final class TraceReader implements Iterable<TracedEvent> {
    /** What {@link #write} writes. */
    public enum Format {
        /** The lines of babeltrace2. */
        TEXT,
        /** A JSON object for each event. */
        JSONL,
        /** The Trace Event JSON that Perfetto opens. */
        PERFETTO
    }

    /** How the text format shows times. */
    public enum TimeFormat {
        /** {@code HH:MM:SS.NS}. */
        TIME_OF_DAY,
        /** {@code YYYY-MM-DD HH:MM:SS.NS}. */
        DATE,
        /** Seconds from the clock's origin. */
        SECONDS,
        /** The clock's own count. */
        CYCLES
    }

    /** Settings for a {@link TraceReader}. Events that are left out still tell of modules. */
    public static final class Builder {
        private final Symbolizer symbolizer;
        private final List<Pattern> names = new ArrayList<>();
        private final List<Path> files = new ArrayList<>();
        private final Set<Long> pids = new HashSet<>();
        private @Nullable String begin;
        private @Nullable String end;
        private @Nullable ZoneId zone;
        private TimeFormat timeFormat = TimeFormat.TIME_OF_DAY;
        private boolean deltas = true;
        private boolean fullPaths;
        private Consumer<String> warnings = _ -> {};

        private Builder(Symbolizer symbolizer) {
            this.symbolizer = symbolizer;
        }

        /** Picks the events whose whole name matches a pattern with {@code *} and {@code ?}. Each call adds some. */
        public Builder event(String glob) {
            names.add(EventFilter.glob(glob));
            return this;
        }

        /** Picks the events of a process. Each call adds one. */
        public Builder pid(long pid) {
            pids.add(pid);
            return this;
        }

        /** Leaves out the events before {@code [YYYY-MM-DD ]HH:MM[:SS[.NS]]} or {@code SECONDS[.NS]}. */
        public Builder begin(String time) {
            begin = time;
            return this;
        }

        /** Leaves out earlier events. */
        public Builder begin(Instant time) {
            return begin(seconds(time));
        }

        /** Leaves out the events after a time that is written as for {@link #begin(String)}. */
        public Builder end(String time) {
            end = time;
            return this;
        }

        /** Leaves out later events. */
        public Builder end(Instant time) {
            return end(seconds(time));
        }

        private static String seconds(Instant time) {
            return BigDecimal.valueOf(time.getEpochSecond())
                    .add(BigDecimal.valueOf(time.getNano(), 9))
                    .toPlainString();
        }

        /** Uses this file for the module of its build id or name. It may be a debug file or an index. */
        public Builder file(Path file) {
            files.add(file);
            return this;
        }

        /** The zone that times are read and shown in. By default it is the machine's. */
        public Builder zone(ZoneId zone) {
            this.zone = zone;
            return this;
        }

        /** How the text format shows times. By default it has the time of day. */
        public Builder timeFormat(TimeFormat format) {
            timeFormat = format;
            return this;
        }

        /** Whether the text format shows the time since the event before, as it does by default. */
        public Builder deltas(boolean areShown) {
            deltas = areShown;
            return this;
        }

        /** Whether {@code bin} and {@code src} have whole paths, and not base names. */
        public Builder fullPaths(boolean areFull) {
            fullPaths = areFull;
            return this;
        }

        /**
         * Hears a line for each loss as it is met. After the last event it hears of damage, of what the trace was
         * recorded without, and of the modules in which written events had no line.
         */
        public Builder warnings(Consumer<String> listener) {
            warnings = listener;
            return this;
        }

        /**
         * Reads the traces' metadata.
         *
         * @throws IOException if a folder cannot be listed, or has no trace in or below it
         * @throws IllegalArgumentException if the beginning or the end is no time, or they are in the wrong order
         */
        public TraceReader open(Path... folders) throws IOException {
            return new TraceReader(this, List.of(folders));
        }
    }

    private final EventQueue events;
    private final TraceClock clock;
    private boolean isUsed;

    private TraceReader(Builder settings, List<Path> folders) throws IOException {
        clock = new TraceClock(settings.zone, settings.timeFormat, settings.deltas);
        events = new EventQueue(
                folders,
                new TracedModules(settings.symbolizer, List.copyOf(settings.files), settings.fullPaths),
                new EventFilter(List.copyOf(settings.names), Set.copyOf(settings.pids)),
                new TimeWindow(settings.begin, settings.end, clock),
                new TraceNotes(settings.warnings, clock));
    }

    /**
     * A reader of all events.
     *
     * @throws IOException if a folder cannot be listed, or has no trace in or below it
     */
    public static TraceReader open(Symbolizer symbolizer, Path... folders) throws IOException {
        return builder(symbolizer).open(folders);
    }

    /** Settings whose reader finds modules through this symbolizer. */
    public static Builder builder(Symbolizer symbolizer) {
        return new Builder(symbolizer);
    }

    private EventQueue use() {
        if (isUsed) {
            throw new IllegalStateException("a reader goes through its traces once; open another");
        }
        isUsed = true;
        return events;
    }

    /** The events in order of time. */
    @Override
    public Iterator<TracedEvent> iterator() {
        EventQueue queue = use();
        return new Iterator<>() {
            private @Nullable TracedEvent next;

            @Override
            public boolean hasNext() {
                next = next != null ? next : queue.next(true);
                if (next == null) {
                    queue.notes.finish();
                }
                return next != null;
            }

            @Override
            public TracedEvent next() {
                TracedEvent event = hasNext() ? next : null;
                if (event == null) {
                    throw new NoSuchElementException();
                }
                next = null;
                return event;
            }
        };
    }

    /** The events in order of time. */
    public Stream<TracedEvent> stream() {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(iterator(), Spliterator.ORDERED), false);
    }

    /** Writes the events as it reads them. It does not close the stream. */
    public void write(Format format, OutputStream out) throws IOException {
        if (format == Format.PERFETTO) {
            new PerfettoWriter(use()).write(out);
        } else {
            new TraceListing(use(), clock, format == Format.JSONL).write(out);
        }
        events.notes.finish();
    }

    /** Reads all events, and sums the time between function entries and exits. Returns the root. */
    public CallTree callTree() {
        CallTree root = CallTree.of(use());
        events.notes.finish();
        return root;
    }

    /** How many events the tracer discarded, in what has been read so far, beside those in discarded packets. */
    public long discardedEvents() {
        return events.notes.discardedEvents;
    }

    /** How many whole packets the tracer discarded, in what has been read so far. */
    public long discardedPackets() {
        return events.notes.discardedPackets;
    }

    /** The file, offset and cause of the first hundred parts so far that could not be read. */
    public List<String> damage() {
        return events.notes.damage();
    }

    /** Whether any event so far had an address and a process, and so debug information to look for. */
    public boolean hasAddresses() {
        return events.notes.hasAddresses;
    }
}
