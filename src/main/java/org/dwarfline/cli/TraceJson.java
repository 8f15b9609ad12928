package org.dwarfline.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.dwarfline.bytes.Output;
import org.dwarfline.ctf.ArrayClass;
import org.dwarfline.ctf.BytesClass;
import org.dwarfline.ctf.Event;
import org.dwarfline.ctf.FieldClass;
import org.dwarfline.ctf.Fields;
import org.dwarfline.ctf.IntegerClass;
import org.dwarfline.ctf.StructClass;
import org.dwarfline.ctf.VariantClass;
import org.dwarfline.json.JsonShape;
import org.dwarfline.trace.DebugInfo;
import org.dwarfline.trace.EventInfo;
import org.jspecify.annotations.Nullable;

/** One JSON object for each event. */
final class TraceJson implements EventWriter {
    private final JsonGenerator json;

    TraceJson(Output out) {
        json = JsonShape.generator(out);
    }

    @Override
    public void write(Event event, @Nullable EventInfo info, long previousTime) throws IOException {
        json.writeStartObject();
        if (event.time() != Event.NO_TIME) {
            json.writeNumberField("timestamp", event.time());
        }
        json.writeStringField("name", event.type().name());
        json.writeObjectFieldStart("context");
        writeContext(event.packetContext(), event.commonContext(), event.specificContext());
        writeContext(event.commonContext(), event.specificContext(), null);
        writeContext(event.specificContext(), null, null);
        json.writeEndObject();
        json.writeObjectFieldStart("fields");
        Fields payload = event.payload();
        if (payload != null) {
            writeMembers(payload.type(), payload.values());
        }
        json.writeEndObject();
        if (info != null) {
            startInfo("debug_info", info.ip());
            writeInfo("addr", info.addr());
            writeInfo("call_site", info.callSite());
            json.writeEndObject();
        }
        JsonShape.endLine(json);
        json.flush();
    }

    /** Of members with one name, that of the scope nearest the event is written. */
    private void writeContext(@Nullable Fields scope, @Nullable Fields later, @Nullable Fields last)
            throws IOException {
        for (int i = 0; scope != null && i < scope.type().size(); i++) {
            StructClass.Member member = scope.type().member(i);
            if (!member.type().isInternal() && !has(later, member) && !has(last, member)) {
                json.writeFieldName(member.name().toString());
                writeValue(member.type(), scope.values()[i]);
            }
        }
    }

    private static boolean has(@Nullable Fields scope, StructClass.Member member) {
        return scope != null && scope.type().indexOf(member.key()) >= 0;
    }

    private void startInfo(String key, DebugInfo info) throws IOException {
        json.writeObjectFieldStart(key);
        json.writeStringField("bin", info.bin());
        json.writeStringField("func", info.func());
        json.writeStringField("src", info.src());
        JsonShape.writeFields(json, info.frames(), info.miss());
    }

    private void writeInfo(String key, @Nullable DebugInfo info) throws IOException {
        if (info != null) {
            startInfo(key, info);
            json.writeEndObject();
        }
    }

    private void writeMembers(StructClass type, Object[] values) throws IOException {
        for (int i = 0; i < values.length; i++) {
            json.writeFieldName(type.member(i).name().toString());
            writeValue(type.member(i).type(), values[i]);
        }
    }

    private void writeValue(@Nullable FieldClass type, @Nullable Object value) throws IOException {
        if (type instanceof IntegerClass integer && value instanceof Long number) {
            writeInteger(integer, number);
        } else if (type instanceof BytesClass kind && value instanceof byte[] bytes) {
            json.writeString(
                    kind.isString()
                            ? new String(bytes, StandardCharsets.UTF_8)
                            : HexFormat.of().formatHex(bytes));
        } else if (type instanceof StructClass struct && value instanceof Object[] members) {
            json.writeStartObject();
            writeMembers(struct, members);
            json.writeEndObject();
        } else if (type instanceof ArrayClass array && value instanceof Object[] elements) {
            json.writeStartArray();
            for (Object element : elements) {
                writeValue(array.element(), element);
            }
            json.writeEndArray();
        } else if (value instanceof VariantClass.Choice choice) {
            writeValue(choice.type(), choice.value());
        } else if (value instanceof Number real) {
            json.writeNumber(real.doubleValue());
        } else {
            json.writeNull();
        }
    }

    private void writeInteger(IntegerClass type, long value) throws IOException {
        if (type.kind() == IntegerClass.Kind.BOOLEAN) {
            json.writeBoolean(value != 0);
        } else if (type.hasLabels()) {
            json.writeStartObject();
            json.writeFieldName("value");
            writeNumber(type, value);
            json.writeArrayFieldStart("labels");
            for (String label : type.labelsOf(value)) {
                json.writeString(label);
            }
            json.writeEndArray();
            json.writeEndObject();
        } else {
            writeNumber(type, value);
        }
    }

    private void writeNumber(IntegerClass type, long value) throws IOException {
        if (value < 0 && !type.isSigned()) {
            json.writeNumber(Long.toUnsignedString(value));
        } else {
            json.writeNumber(value);
        }
    }
}
