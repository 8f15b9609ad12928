package org.dwarfline.trace;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.format.ctf.Event;
import org.dwarfline.internal.format.ctf.EventClass;
import org.dwarfline.internal.format.ctf.MergedStreams;
import org.dwarfline.internal.format.ctf.Metadata;
import org.dwarfline.internal.format.ctf.TraceListener;
import org.jspecify.annotations.Nullable;

/**
 * The picked events in order of time, each held back until the trace has said which modules it is in. Mostly none
 * waits. For one thread at a time.
 */
final class EventQueue implements TraceListener {
    /** So many events follow one that tells of a module before any is released, in case they give its build id. */
    private static final int LOOK_AHEAD = 1024;
    /** How far to read on for the end of a state dump, in bytes of memory. */
    private static final long MAX_HELD = 64 << 20;
    /** History is dropped after so many events, or as many as there are open traces. */
    private static final int TIDY_INTERVAL = 2048;

    final TraceNotes notes;

    private final MergedStreams streams;
    private final TracedModules modules;
    private final EventFilter filter;
    private final TimeWindow window;
    private final Map<String, TraceFeed> feeds = new HashMap<>();
    private final Deque<TracedEvent> held = new ArrayDeque<>();
    private @Nullable TraceFeed lastFeed;

    // Of all events that have been read.
    private long count;
    private long weight;

    private long lookAheadEnd;
    private long nextTidy = TIDY_INTERVAL;
    private boolean isPastWindow;
    private boolean isAtEnd;

    EventQueue(List<Path> folders, TracedModules modules, EventFilter filter, TimeWindow window, TraceNotes notes)
            throws IOException {
        this.modules = modules;
        this.filter = filter;
        this.window = window;
        this.notes = notes;
        streams = new MergedStreams(folders, this);
    }

    /** Null at the end. {@code withCallSite} finds the places of a function's entry or exit beside its own. */
    @Nullable
    TracedEvent next(boolean withCallSite) {
        while (true) {
            TracedEvent first = held.peekFirst();
            if (first != null && (isAtEnd || isReady(first))) {
                held.removeFirst().locate(withCallSite);
                notes.hasAddresses |= first.ip != null;
                return first;
            }
            if (first == null && (isAtEnd || isPastWindow)) {
                feeds.values().forEach(feed -> feed.reportTo(notes));
                feeds.clear();
                return null;
            }
            read();
        }
    }

    private boolean isReady(TracedEvent event) {
        TracedProcess process = event.process;
        TraceFeed feed = event.kind.feed;
        if (process == null) {
            return true;
        }
        if (count >= event.lookAheadEnd && !(feed.recordsDumpEnds() && process.awaitsDump(event.time()))) {
            return true;
        }
        if (weight - event.weightBefore > MAX_HELD) {
            process.stopWaiting();
            return true;
        }
        return streams.isFinished(feed.identity);
    }

    private void read() {
        Event event = streams.next();
        if (event == null) {
            isAtEnd = true;
            return;
        }
        TracedEvent traced = feedOf(event.trace()).take(event);
        count++;
        lookAheadEnd = traced.kind.tellsOfModules ? count + LOOK_AHEAD : lookAheadEnd;
        traced.lookAheadEnd = lookAheadEnd;
        traced.weightBefore = weight;
        weight += traced.weight();
        int place = window.place(event.time());
        isPastWindow |= place > 0;
        if (place == 0 && !isPastWindow && traced.kind.isPicked && filter.picks(traced.pid)) {
            held.addLast(traced);
        }
        if (count >= nextTidy) {
            tidy(held.isEmpty() ? event.time() : held.getFirst().time());
        }
    }

    private TraceFeed feedOf(Metadata trace) {
        if (lastFeed == null || !lastFeed.identity.equals(trace.identity())) {
            lastFeed = feeds.computeIfAbsent(trace.identity(), _ -> new TraceFeed(trace, modules, filter));
        }
        return lastFeed;
    }

    private void tidy(long earliestWanted) {
        for (TraceFeed feed : List.copyOf(feeds.values())) {
            feed.processes.forgetBefore(earliestWanted);
            if (streams.isFinished(feed.identity)) {
                feed.reportTo(notes);
                feeds.remove(feed.identity);
            }
        }
        nextTidy = count + Math.max(TIDY_INTERVAL, feeds.size());
    }

    @Override
    public void lost(long events, long packets, Path file, long before) {
        notes.lost(events, packets, file, before);
    }

    @Override
    public void damaged(String message) {
        notes.damaged(message);
    }

    @Override
    public void gap(Metadata trace, Collection<EventClass> classes, long from, long to) {
        TraceFeed feed = feedOf(trace);
        feed.hasLost = true;
        // A channel of other events may lose any number.
        if (classes.stream().anyMatch(type -> Enricher.tellsOfModules(String.valueOf(type.name())))) {
            feed.processes.noteGap(from, to);
        }
    }
}
