package org.dwarfline.trace;

import org.dwarfline.internal.format.ctf.Event;
import org.dwarfline.internal.format.ctf.FieldJson;
import org.dwarfline.internal.format.ctf.Fields;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.json.JsonOutput;
import org.jspecify.annotations.Nullable;

/** One JSON object for each event. What many events share is formatted once, and copied. */
final class TraceJson {
    private final Output out;
    private final JsonOutput json;
    private final FieldJson fields;

    TraceJson(Output out) {
        this.out = out;
        json = new JsonOutput(out);
        fields = new FieldJson(json);
    }

    void write(TracedEvent traced) {
        Event event = traced.raw;
        if (event.time() == Event.NO_TIME) {
            out.write('{');
        } else {
            out.ascii("{\"timestamp\":");
            out.signedDecimal(event.time());
            out.write(',');
        }
        writeName(traced);
        json.resume(false);
        writeContext(event.packetContext(), traced.kind.ofPacket);
        writeContext(event.commonContext(), traced.kind.ofStream);
        writeContext(event.specificContext(), traced.kind.ofEvent);
        out.ascii("},\"fields\":{");
        json.resume(false);
        fields.members(event.payload());
        if (traced.ip != null) {
            startInfo("},\"debug_info\":{", traced.ip);
            writeInfo(",\"addr\":{", traced.addr);
            writeInfo(",\"call_site\":{", traced.callSite);
        }
        out.ascii("}}\n");
    }

    private void writeName(TracedEvent traced) {
        byte[] known = traced.kind.jsonHeading;
        if (known != null) {
            out.write(known, 0, known.length);
            return;
        }
        int start = out.size();
        json.resume(false);
        if (traced.raw.type().name() != null) {
            json.key("name").string(traced.name());
        }
        json.key("context").open('{');
        traced.kind.jsonHeading = out.copyFrom(start);
    }

    private void writeContext(@Nullable Fields scope, int[] members) {
        for (int i = 0; scope != null && i < members.length; i++) {
            fields.member(scope, members[i]);
        }
    }

    private void writeInfo(String opening, @Nullable Place place) {
        if (place != null) {
            startInfo(opening, place);
            out.write('}');
        }
    }

    private void startInfo(String opening, Place place) {
        out.ascii(opening);
        byte[] listed = place.listed;
        if (listed != null) {
            out.write(listed, 0, listed.length);
            return;
        }
        DebugInfo info = place.info();
        int start = out.size();
        json.resume(false);
        json.key("bin").string(info.bin());
        json.key("func").string(info.func());
        json.key("src").string(info.src());
        json.answer(info.frames(), info.miss());
        place.listed = out.copyFrom(start);
    }
}
