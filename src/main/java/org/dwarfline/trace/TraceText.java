package org.dwarfline.trace;

import static org.dwarfline.trace.TimeWindow.GIGA;

import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.dwarfline.internal.format.ctf.Event;
import org.dwarfline.internal.format.ctf.FieldText;
import org.dwarfline.internal.format.ctf.Fields;
import org.dwarfline.internal.format.ctf.Metadata;
import org.dwarfline.internal.io.Output;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** The lines of babeltrace2's default format. */
final class TraceText implements Consumer<TraceListing.Row> {

    private final Output out;
    private final FieldText fields;

    // Most events share these with the one before.
    private long second = Long.MIN_VALUE;
    private Text clockText = Text.of("");
    private @Nullable Metadata trace;
    private Text origin = Text.of("");
    private final Map<String, Text> names = new HashMap<>();

    TraceText(Output out) {
        this.out = out;
        fields = new FieldText(out);
    }

    @Override
    public void accept(TraceListing.Row row) {
        Event event = row.event;
        if (event.time() != Event.NO_TIME) {
            writeTime(event.time());
            writeDelta(event.time(), row.previousTime);
        }
        if (!event.trace().equals(trace)) {
            trace = event.trace();
            origin = originOf(event.trace());
        }
        out.text(origin);
        out.text(names.computeIfAbsent(
                Objects.requireNonNullElse(event.type().name(), "<unknown>"), name -> Text.of(name + ": ")));
        boolean isFirst = writeScope(event.packetContext(), null, true);
        isFirst = writeScope(event.commonContext(), row.info == null ? null : row.info.ip(), isFirst);
        isFirst = writeScope(event.specificContext(), null, isFirst);
        writeScope(event.payload(), null, isFirst);
        out.write('\n');
    }

    private void writeTime(long time) {
        if (time < 0) {
            out.ascii("[-");
            writeSeconds(-time);
            return;
        }
        if (time / GIGA != second) {
            second = time / GIGA;
            LocalTime withSeconds = TimeWindow.local(second * GIGA + 1).toLocalTime();
            clockText = Text.of("[" + withSeconds.toString().substring(0, "HH:MM:SS.".length()));
        }
        out.text(clockText);
        out.padded((int) (time - second * GIGA), 9);
    }

    private void writeDelta(long time, long previousTime) {
        if (previousTime == Event.NO_TIME) {
            out.ascii("] (+?.?????????) ");
            return;
        }
        out.ascii("] (+");
        writeSeconds(time - previousTime);
        out.ascii(") ");
    }

    private void writeSeconds(long nanos) {
        long seconds = nanos >= 0 && nanos < GIGA ? 0 : Long.divideUnsigned(nanos, GIGA);
        out.decimal(seconds);
        out.write('.');
        out.padded((int) (nanos - seconds * GIGA), 9);
    }

    private static Text originOf(Metadata trace) {
        List<String> parts = new ArrayList<>();
        for (String name : List.of("hostname", "procname", "vpid")) {
            Object value = trace.environment(name);
            if (value != null) {
                parts.add(name.equals("vpid") ? "(" + value + ")" : value.toString());
            }
        }
        return Text.of(parts.isEmpty() ? "" : String.join(":", parts) + " ");
    }

    /** Returns whether the line still has no scope. */
    private boolean writeScope(@Nullable Fields scope, @Nullable DebugInfo info, boolean isFirst) {
        if (scope == null || scope.type().isInternal()) {
            return isFirst;
        }
        out.ascii(isFirst ? "{" : ", {");
        // babeltrace2 can save a trace with its own debug_info as the last context.
        int last = scope.type().size() - 1;
        fields.members(
                scope.type(),
                scope.values(),
                info != null && scope.type().member(last).key().endsWith("debug_info") ? last : -1);
        if (info != null) {
            out.ascii(", debug_info = { bin = ");
            fields.quoted(info.bin());
            out.ascii(", func = ");
            fields.quoted(info.func());
            out.ascii(", src = ");
            fields.quoted(info.src());
            out.ascii(" }");
        }
        out.ascii(" }");
        return false;
    }
}
