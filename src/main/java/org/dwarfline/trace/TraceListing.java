package org.dwarfline.trace;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.internal.concurrent.OrderedPipeline;
import org.dwarfline.internal.io.Output;
import org.jspecify.annotations.Nullable;

/** Writes a line for each event. One thread at a time reads a batch, while the others resolve and format theirs. */
final class TraceListing {
    /** Small enough to stay in a processor's cache, and to die young. */
    private static final long BATCH_WEIGHT = 1 << 18;

    private final EventQueue events;
    private final TraceClock clock;
    private final boolean isJson;
    /** The last event that was read and has a time. */
    private @Nullable TracedEvent latest;

    TraceListing(EventQueue events, TraceClock clock, boolean isJson) {
        this.events = events;
        this.clock = clock;
        this.isJson = isJson;
    }

    void write(OutputStream out) throws IOException {
        OrderedPipeline.run(() -> new Batch(out));
    }

    private final class Batch implements OrderedPipeline.Runner {
        private final OutputStream out;
        private final List<TracedEvent> rows = new ArrayList<>();
        private final Output buffer = new Output();
        private final TraceText text = new TraceText(buffer, clock);
        private final TraceJson json = new TraceJson(buffer);

        Batch(OutputStream out) {
            this.out = out;
        }

        @Override
        public boolean read() {
            rows.clear();
            text.follow(latest);
            for (long weight = 0; weight < BATCH_WEIGHT; ) {
                TracedEvent event = events.next(isJson);
                if (event == null) {
                    break;
                }
                rows.add(event);
                weight += event.weight();
                latest = event.time() == TracedEvent.NO_TIME ? latest : event;
            }
            return !rows.isEmpty();
        }

        @Override
        public void work() {
            for (int i = 0; i < rows.size(); i++) {
                if (isJson) {
                    json.write(rows.get(i));
                } else {
                    text.write(rows.get(i));
                }
            }
            rows.removeIf(TraceNotes::isUnremarkable);
        }

        @Override
        public void write() throws IOException {
            buffer.drainTo(out);
            rows.forEach(events.notes::count);
        }
    }
}
