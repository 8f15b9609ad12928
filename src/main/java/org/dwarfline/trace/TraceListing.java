package org.dwarfline.trace;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.dwarfline.internal.concurrent.OrderedPipeline;
import org.dwarfline.internal.format.ctf.Event;
import org.dwarfline.internal.format.ctf.TraceReader;
import org.dwarfline.internal.io.Output;
import org.jspecify.annotations.Nullable;

/** Lists the events of CTF traces in order of time, with their debug information. It can be written once. */
public final class TraceListing {
    /** The lines of babeltrace2, or a JSON object for each event. */
    public enum Format {
        TEXT,
        JSONL
    }

    /** Small enough to stay in a processor's cache, and to die young. */
    private static final long BATCH_WEIGHT = 1 << 17;

    private static final long MAX_BATCH_WEIGHT = 1 << 21;
    private static final int EVENT_WEIGHT = 128;
    /** Answers wait for so many events after one that tells of modules, in case the next ones tell more. */
    private static final int LOOK_AHEAD = 1024;

    /** {@code previousTime} is that of the last event listed before it that has one. */
    static final class Row {
        final Event event;
        final long previousTime;

        @Nullable
        EventInfo info;

        Row(Event event, long previousTime) {
            this.event = event;
            this.previousTime = previousTime;
        }
    }

    private final TraceReader reader;
    private final Enricher.Builder settings;
    private final TimeWindow window;
    private final TraceNotes notes;
    private final Map<String, TraceFeed> feeds = new HashMap<>();
    /** What is left to do when a batch has been read. */
    private final List<Runnable> deferred = new ArrayList<>();

    private final Set<Enricher> changed = new HashSet<>();
    private long previousTime = Event.NO_TIME;
    private boolean hasEnriched;
    private boolean isPastEnd;

    /** Reads the traces in or below the folders. {@code warnings} hears of losses, damage and events with no line. */
    public TraceListing(List<Path> folders, Enricher.Builder settings, TimeWindow window, Consumer<String> warnings)
            throws IOException {
        this.settings = settings;
        this.window = window;
        notes = new TraceNotes(warnings);
        reader = new TraceReader(folders, notes);
    }

    /** Whether any event had an address to describe. */
    public boolean hasEnriched() {
        return hasEnriched;
    }

    /** Returns whether all could be read. One thread at a time reads and enriches, while the others format. */
    public boolean write(Format format, OutputStream out) throws IOException {
        settings.ipOnly(format == Format.TEXT);
        OrderedPipeline.run(() -> new OrderedPipeline.Runner() {
            private final List<Row> rows = new ArrayList<>();
            private final Output text = new Output();
            private final Consumer<Row> writer = format == Format.TEXT ? new TraceText(text) : new TraceJson(text);

            @Override
            public boolean read() {
                return readBatch(rows);
            }

            @Override
            public void work() {
                rows.forEach(writer);
                rows.clear();
            }

            @Override
            public void write() throws IOException {
                text.drainTo(out);
            }
        });
        return notes.finish();
    }

    /** Returns false if there were no more events. The rows stay empty before the window. */
    private boolean readBatch(List<Row> rows) {
        long weight = 0;
        long lastTime = Event.NO_TIME;
        for (int ahead = 0;
                !isPastEnd && (weight < BATCH_WEIGHT || (ahead > 0 && weight < MAX_BATCH_WEIGHT));
                ahead--) {
            Event event = reader.next();
            int place = event == null ? 1 : window.place(event.time());
            if (event == null || place > 0) {
                isPastEnd = true;
                break;
            }
            weight += EVENT_WEIGHT + event.weight();
            lastTime = event.time();
            Row row = place == 0 ? new Row(event, previousTime) : null;
            if (row != null) {
                rows.add(row);
                previousTime = event.time() == Event.NO_TIME ? previousTime : event.time();
            }
            ahead = enrich(event, row, ahead > 0) ? LOOK_AHEAD : ahead;
        }
        deferred.forEach(Runnable::run);
        deferred.clear();
        for (Enricher enricher : changed) {
            enricher.forgetBefore(lastTime);
        }
        changed.clear();
        for (String trace : List.copyOf(feeds.keySet())) {
            if (isPastEnd || reader.isFinished(trace)) {
                Objects.requireNonNull(feeds.remove(trace)).reportTo(notes);
            }
        }
        return weight > 0;
    }

    /** Returns whether the event tells of modules. */
    private boolean enrich(Event event, @Nullable Row row, boolean isPutOff) {
        TraceFeed feed =
                feeds.computeIfAbsent(event.trace().identity(), _ -> new TraceFeed(event.trace(), settings.build()));
        Enricher enricher = feed.enricher;
        TraceEvent converted = feed.convert(event);
        if (converted == null) {
            return false;
        }
        boolean tellsOfModules = Enricher.tellsOfModules(converted.name());
        if (tellsOfModules) {
            enricher.feed(converted);
            changed.add(enricher);
        }
        if (row != null && feed.hadIp()) {
            hasEnriched = true;
            if (isPutOff || tellsOfModules) {
                deferred.add(() -> describe(row, enricher, converted, !tellsOfModules));
            } else {
                describe(row, enricher, converted, true);
            }
        }
        return tellsOfModules;
    }

    /** LTTng's own events are not counted, since few have its debug files or want them. */
    private void describe(Row row, Enricher enricher, TraceEvent event, boolean isCounted) {
        row.info = enricher.describe(event);
        if (isCounted) {
            notes.count(row.info.ip());
        }
    }
}
