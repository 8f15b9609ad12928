package org.dwarfline.trace;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dwarfline.internal.format.ctf.FieldJson;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.json.JsonOutput;
import org.dwarfline.model.Miss;
import org.jspecify.annotations.Nullable;

/**
 * Writes the Trace Event Format, an event a line. Every slice that it begins it ends, innermost first. Times count
 * from the first event, since readers take them as doubles, which cannot hold nanoseconds since 1970.
 */
final class PerfettoWriter {
    private static final int FLUSH_SIZE = 1 << 16;
    private static final int NANOS_PER_MICRO = 1000;
    /** Past Linux's largest id. */
    private static final int FIRST_SPARE_ID = 1 << 23;

    /** A thread's track. */
    private static final class Track {
        final ThreadId thread;
        final int pid;
        final int tid;
        final CallStack stack = new CallStack();
        /** Those of its open slices. Some readers want an end to repeat its beginning's. */
        final List<String> names = new ArrayList<>(0);
        /** That of its latest event, from the origin. */
        long time;

        Track(ThreadId thread, int pid, int tid) {
            this.thread = thread;
            this.pid = pid;
            this.tid = tid;
        }
    }

    private final EventQueue events;
    private final Output out = new Output();
    private final JsonOutput json = new JsonOutput(out);
    private final FieldJson fields = new FieldJson(json);
    private final Map<ThreadId, Track> tracks = new LinkedHashMap<>();
    private final Map<ThreadId, Integer> numbers = new HashMap<>();
    private final Set<Long> takenNumbers = new HashSet<>();
    private final Set<Integer> namedProcesses = new HashSet<>();
    private @Nullable Track last;
    private long origin = TracedEvent.NO_TIME;
    private long now;
    private boolean hasRecords;

    PerfettoWriter(EventQueue events) {
        this.events = events;
    }

    void write(OutputStream target) throws IOException {
        out.ascii("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
        for (TracedEvent event = events.next(true); event != null; event = events.next(true)) {
            write(event);
            events.notes.count(event);
            drainIfFull(target);
        }
        now++;
        for (Track track : tracks.values()) {
            endUnseen(track, track.stack.depth());
            drainIfFull(target);
        }
        out.ascii("\n],\"otherData\":{\"origin_ns\":\"" + (origin == TracedEvent.NO_TIME ? 0 : origin) + "\"}}\n");
        out.drainTo(target);
    }

    private void drainIfFull(OutputStream target) throws IOException {
        if (out.size() >= FLUSH_SIZE) {
            out.drainTo(target);
        }
    }

    private void write(TracedEvent event) {
        if (event.time() != TracedEvent.NO_TIME) {
            origin = origin == TracedEvent.NO_TIME ? event.time() : origin;
            // Damage can turn a clock back, which would end a slice before it began.
            now = Math.max(now, event.time() - origin);
        }
        Track track = trackOf(event);
        if (event.kind.isOfFunction()) {
            events.notes.lacksThreads |= event.kind.tid < 0;
            endUnseen(track, track.stack.closeLost(event));
        }
        track.time = now;
        if (event.kind.isEntry) {
            track.stack.enter(event);
            track.names.add(CallStack.nameOf(event));
            start('B', track);
            writeFunction(event);
        } else if (!event.kind.isExit) {
            start('i', track);
            writeInstant(event);
        } else if (track.stack.leave(event)) {
            end(track);
            out.write('}');
        }
        if (event.kind.tellsOfModules && event.name().endsWith(":procname")) {
            nameProcess(track, event.fields().has("procname") ? event.fields().get("procname") : null);
        }
    }

    /** Ends slices that have no exit, just after their thread was last seen: an empty one could seem outside its parent. */
    private void endUnseen(Track track, int count) {
        track.time = Math.min(track.time + 1, now);
        for (int i = 0; i < count; i++) {
            end(track);
            out.ascii(",\"args\":{\"exit\":\"not recorded\"}}");
        }
    }

    private void end(Track track) {
        start('E', track);
        json.key("name").string(track.names.removeLast());
        out.ascii(",\"cat\":\"function\"");
    }

    private void start(char phase, Track track) {
        out.ascii(hasRecords ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
        hasRecords = true;
        out.write(phase);
        out.ascii("\",\"pid\":");
        out.decimal(track.pid);
        out.ascii(",\"tid\":");
        out.decimal(track.tid);
        out.ascii(",\"ts\":");
        long micros = track.time / NANOS_PER_MICRO;
        out.decimal(micros);
        out.write('.');
        out.padded((int) (track.time - micros * NANOS_PER_MICRO), 3);
        json.resume(true);
    }

    private void writeFunction(TracedEvent entry) {
        // A place in no module is shared by all such addresses.
        Place place = entry.ip != null && entry.ip.module != null ? entry.ip : null;
        byte[] listed = place == null ? null : place.listed;
        if (listed != null) {
            out.write(listed, 0, listed.length);
            return;
        }
        int start = out.size();
        json.key("name").string(CallStack.nameOf(entry));
        json.key("cat").string("function");
        json.key("args").open('{');
        writeSource(entry, "src");
        out.ascii("}}");
        if (place != null) {
            place.listed = out.copyFrom(start);
        }
    }

    private void writeInstant(TracedEvent event) {
        json.key("s").string("t");
        json.key("name").string(event.name());
        json.key("cat").string("event");
        json.key("args").open('{');
        fields.members(event.raw.payload());
        writeSource(event, event.fields().has("src") ? "debug_info_src" : "src");
        out.ascii("}}");
    }

    private void writeSource(TracedEvent event, String key) {
        DebugInfo info = event.debugInfo();
        if (!info.src().isEmpty()) {
            json.key(key).string(info.src());
        }
        Miss miss = info.miss();
        if (miss != null && event.ip != null) {
            json.key("debug_info_miss").string(miss.reason().code());
        }
    }

    private Track trackOf(TracedEvent event) {
        Track track = last != null && last.thread.isOf(event) ? last : tracks.get(ThreadId.of(event));
        if (track == null) {
            ThreadId thread = ThreadId.of(event);
            track = new Track(thread, numberOf(thread.leader()), numberOf(thread));
            tracks.put(thread, track);
            Object name = event.context().has("procname") ? event.context().get("procname") : null;
            if (namedProcesses.add(track.pid) || (name != null && track.tid == track.pid)) {
                nameProcess(track, name != null ? name : event.raw.trace().environment("procname"));
            }
            name("thread_name", track, name != null ? name.toString() : "thread", thread.tid(), track.tid);
        }
        last = track;
        return track;
    }

    /** A thread's own id, unless another host or container has used it, or it is none. */
    private int numberOf(ThreadId thread) {
        return numbers.computeIfAbsent(thread, _ -> {
            boolean isFree = thread.tid() > 0 && thread.tid() < FIRST_SPARE_ID && takenNumbers.add(thread.tid());
            return isFree ? (int) thread.tid() : FIRST_SPARE_ID + numbers.size();
        });
    }

    private void nameProcess(Track track, @Nullable Object name) {
        name("process_name", track, name != null ? name.toString() : "process", track.thread.pid(), track.pid);
    }

    /** The real id joins the name where the track's number is not it. */
    private void name(String kind, Track track, String name, long id, int number) {
        start('M', track);
        json.key("name").string(kind);
        json.key("cat").string("__metadata");
        json.key("args").open('{');
        json.key("name").string(id == number || id == TracedEvent.UNKNOWN ? name : name + " (" + id + ")");
        out.ascii("}}");
    }
}
