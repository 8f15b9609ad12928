package org.dwarfline.trace;

import static org.dwarfline.trace.TraceClock.GIGA;

import org.apache.commons.lang3.StringUtils;
import org.dwarfline.internal.format.ctf.Event;
import org.dwarfline.internal.format.ctf.FieldText;
import org.dwarfline.internal.format.ctf.Fields;
import org.dwarfline.internal.io.Output;
import org.dwarfline.model.Text;
import org.dwarfline.trace.TraceReader.TimeFormat;
import org.jspecify.annotations.Nullable;

/** The lines of babeltrace2's default format. */
final class TraceText {
    private static final int CYCLE_DIGITS = 20;
    private static final int CYCLE_DELTA_DIGITS = 12;

    private final Output out;
    private final FieldText fields;
    private final TraceClock clock;
    private @Nullable Event previous;

    // Most events share these with the one before.
    private long second = Long.MIN_VALUE;
    private Text secondText = Text.of("");
    private @Nullable Fields packet;
    private byte[] packetText = {};

    TraceText(Output out, TraceClock clock) {
        this.out = out;
        this.clock = clock;
        fields = new FieldText(out);
    }

    /** The next delta is from this event, or unknown. */
    void follow(@Nullable TracedEvent event) {
        previous = event == null ? null : event.raw;
    }

    @SuppressWarnings("ReferenceEquality") // The events of a packet share its context.
    void write(TracedEvent traced) {
        Event event = traced.raw;
        if (event.time() != Event.NO_TIME) {
            if (clock.format() == TimeFormat.CYCLES) {
                writeCycles(event.cycles());
            } else {
                writeTime(event.time());
                writeDelta(event.time());
            }
            previous = event;
        }
        out.text(traced.kind.heading);
        int start = out.size();
        if (event.packetContext() == packet) {
            out.write(packetText, 0, packetText.length);
        } else {
            packet = event.packetContext();
            writeScope(packet, null, start);
            packetText = out.copyFrom(start);
        }
        writeScope(event.commonContext(), traced.ip, start);
        writeScope(event.specificContext(), null, start);
        writeScope(event.payload(), null, start);
        out.write('\n');
    }

    private void writeCycles(long cycles) {
        out.ascii("[" + StringUtils.leftPad(Long.toUnsignedString(cycles), CYCLE_DIGITS, '0') + "] ");
        if (clock.hasDeltas()) {
            String delta = previous == null ? "" : Long.toUnsignedString(cycles - previous.cycles());
            out.ascii("(+" + StringUtils.leftPad(delta, CYCLE_DELTA_DIGITS, previous == null ? '?' : '0') + ") ");
        }
    }

    private void writeTime(long time) {
        if (time < 0 || clock.format() == TimeFormat.SECONDS) {
            out.ascii(time < 0 ? "[-" : "[");
            writeSeconds(Math.abs(time));
            return;
        }
        if (time < second || time - second >= GIGA || second < 0) {
            second = time - time % GIGA;
            // With a nanosecond, no part of it is left out.
            String[] dateAndTime = StringUtils.split(clock.local(second + 1).toString(), 'T');
            String date = clock.format() == TimeFormat.DATE ? dateAndTime[0] + " " : "";
            secondText = Text.of("[" + date + dateAndTime[1].substring(0, "HH:MM:SS.".length()));
        }
        out.text(secondText);
        out.padded((int) (time - second), 9);
    }

    private void writeDelta(long time) {
        if (!clock.hasDeltas()) {
            out.ascii("] ");
        } else if (previous == null) {
            out.ascii("] (+?.?????????) ");
        } else {
            out.ascii("] (+");
            writeSeconds(time - previous.time());
            out.write(')');
            out.write(' ');
        }
    }

    private void writeSeconds(long nanos) {
        long seconds = nanos >= 0 && nanos < GIGA ? 0 : Long.divideUnsigned(nanos, GIGA);
        out.decimal(seconds);
        out.write('.');
        out.padded((int) (nanos - seconds * GIGA), 9);
    }

    /** {@code first} is where the line's first scope goes. */
    private void writeScope(@Nullable Fields scope, @Nullable Place place, int first) {
        boolean isShown = scope != null && !scope.type().isInternal();
        if (!isShown && place == null) {
            return;
        }
        if (out.size() > first) {
            out.write(',');
            out.write(' ');
        }
        out.write('{');
        int start = out.size();
        if (scope != null) {
            // babeltrace2 can save a trace with its own debug_info as the last context.
            int last = scope.type().size() - 1;
            boolean isSaved = place != null
                    && last >= 0
                    && scope.type().member(last).name().toString().equals("debug_info");
            fields.members(scope, isSaved ? last : -1);
        }
        if (place != null) {
            if (out.size() > start) {
                out.write(',');
            }
            writeInfo(place);
        }
        out.write(' ');
        out.write('}');
    }

    private void writeInfo(Place place) {
        byte[] listed = place.listed;
        if (listed != null) {
            out.write(listed, 0, listed.length);
            return;
        }
        DebugInfo info = place.info();
        int start = out.size();
        out.ascii(" debug_info = { bin = ");
        fields.quoted(info.bin());
        out.ascii(", func = ");
        fields.quoted(info.func());
        out.ascii(", src = ");
        fields.quoted(info.src());
        out.ascii(" }");
        place.listed = out.copyFrom(start);
    }
}
