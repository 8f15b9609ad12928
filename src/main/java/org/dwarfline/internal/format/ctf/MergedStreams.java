package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The events of all traces below some folders, merged by time. It keeps no file open. For one thread at a time. */
public final class MergedStreams {
    private static final TraceListener DEAF = new TraceListener() {};

    /** A stream, and its next event. One whose time has not come holds no event, and so no buffer or metadata. */
    private static final class Head implements Comparable<Head> {
        final DataStream stream;
        long time;

        @Nullable
        Event event;

        Head(DataStream stream, long time) {
            this.stream = stream;
            this.time = time;
        }

        @Override
        public int compareTo(Head other) {
            return time != other.time
                    ? Long.compare(time, other.time)
                    : Integer.compare(stream.rank, other.stream.rank);
        }
    }

    private final PriorityQueue<Head> waiting = new PriorityQueue<>();
    /** How many streams of each trace have not ended. */
    private final Map<String, Integer> unfinished = new HashMap<>();
    /** The earliest, kept out of the queue because it mostly stays the earliest. */
    private @Nullable Head first;

    /** @throws IOException if a folder cannot be listed, or has no trace below it */
    public MergedStreams(List<Path> folders, TraceListener listener) throws IOException {
        List<StreamFile> files = new ArrayList<>();
        Set<Path> seen = new HashSet<>();
        for (Path folder : folders) {
            for (Path trace : TraceFolder.below(folder, listener)) {
                try {
                    // One folder that was given may be in another.
                    files.addAll(seen.add(trace.toRealPath()) ? new TraceFolder(trace).streamFiles() : List.of());
                } catch (IOException e) {
                    listener.damaged(String.valueOf(e.getMessage()));
                }
            }
        }
        files.sort(StreamFile.ORDER);
        for (int start = 0, end = 1; start < files.size(); end++) {
            if (end == files.size() || !files.get(end).continues(files.get(start))) {
                List<StreamFile> parts = files.subList(start, end);
                Event earliest = new DataStream(start, parts, DEAF).next();
                DataStream stream = new DataStream(start, parts, listener);
                waiting.add(new Head(stream, earliest == null ? Event.NO_TIME : earliest.time()));
                unfinished.merge(stream.identity, 1, Integer::sum);
                start = end;
            }
        }
        first = waiting.poll();
    }

    /** Null at the end. */
    public @Nullable Event next() {
        for (Head taken = first; taken != null; taken = first) {
            Event event = taken.event;
            advance(taken);
            if (event != null) {
                return event;
            }
        }
        return null;
    }

    private void advance(Head head) {
        Event following = head.stream.next();
        if (following == null) {
            unfinished.computeIfPresent(head.stream.identity, (_, count) -> count == 1 ? null : count - 1);
            first = waiting.poll();
            return;
        }
        head.time = following.time();
        head.event = following;
        Head rival = waiting.peek();
        if (rival != null && rival.compareTo(head) < 0) {
            first = waiting.remove();
            waiting.add(head);
        }
    }

    /** Whether all events of the trace with this {@linkplain Metadata#identity identity} have been returned. */
    public boolean isFinished(String identity) {
        return !unfinished.containsKey(identity);
    }
}
