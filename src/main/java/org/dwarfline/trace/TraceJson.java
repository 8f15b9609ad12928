package org.dwarfline.trace;

import java.util.HexFormat;
import java.util.function.Consumer;
import org.dwarfline.internal.format.ctf.ArrayClass;
import org.dwarfline.internal.format.ctf.BytesClass;
import org.dwarfline.internal.format.ctf.Event;
import org.dwarfline.internal.format.ctf.FieldClass;
import org.dwarfline.internal.format.ctf.Fields;
import org.dwarfline.internal.format.ctf.FloatClass;
import org.dwarfline.internal.format.ctf.IntegerClass;
import org.dwarfline.internal.format.ctf.StructClass;
import org.dwarfline.internal.format.ctf.VariantClass;
import org.dwarfline.internal.format.ctf.VariantClass.Choice;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.json.JsonOutput;
import org.jspecify.annotations.Nullable;

/** One JSON object for each event. */
final class TraceJson implements Consumer<TraceListing.Row> {
    private final JsonOutput json;

    TraceJson(Output out) {
        json = new JsonOutput(out);
    }

    @Override
    public void accept(TraceListing.Row row) {
        Event event = row.event;
        EventInfo info = row.info;
        json.open('{');
        if (event.time() != Event.NO_TIME) {
            json.key("timestamp").signed(event.time());
        }
        String name = event.type().name();
        if (name != null) {
            json.key("name").string(name);
        }
        json.key("context").open('{');
        writeContext(event.packetContext(), event.commonContext(), event.specificContext());
        writeContext(event.commonContext(), event.specificContext(), null);
        writeContext(event.specificContext(), null, null);
        json.close('}');
        json.key("fields").open('{');
        Fields payload = event.payload();
        if (payload != null) {
            writeMembers(payload.type(), payload.values());
        }
        json.close('}');
        if (info != null) {
            startInfo("debug_info", info.ip());
            writeInfo("addr", info.addr());
            writeInfo("call_site", info.callSite());
            json.close('}');
        }
        json.endLine();
    }

    /** Of members with one name, that of the scope nearest the event is written. */
    private void writeContext(@Nullable Fields scope, @Nullable Fields later, @Nullable Fields last) {
        for (int i = 0; scope != null && i < scope.type().size(); i++) {
            StructClass.Member member = scope.type().member(i);
            if (!member.type().isInternal() && !has(later, member) && !has(last, member)) {
                json.key(member.name());
                writeValue(member.type(), scope.values()[i]);
            }
        }
    }

    private static boolean has(@Nullable Fields scope, StructClass.Member member) {
        return scope != null && scope.type().indexOf(member.key()) >= 0;
    }

    private void startInfo(String key, DebugInfo info) {
        json.key(key).open('{');
        json.key("bin").string(info.bin());
        json.key("func").string(info.func());
        json.key("src").string(info.src());
        json.answer(info.frames(), info.miss());
    }

    private void writeInfo(String key, @Nullable DebugInfo info) {
        if (info != null) {
            startInfo(key, info);
            json.close('}');
        }
    }

    private void writeMembers(StructClass type, Object[] values) {
        for (int i = 0; i < values.length; i++) {
            json.key(type.member(i).name());
            writeValue(type.member(i).type(), values[i]);
        }
    }

    private void writeValue(@Nullable FieldClass type, Object value) {
        switch (type) {
            case IntegerClass integer -> writeInteger(integer, (Long) value);
            case FloatClass _ ->
                json.literal(Double.isFinite(((Number) value).doubleValue()) ? value.toString() : "\"" + value + "\"");
            case BytesClass bytes when bytes.isString() -> json.string((byte[]) value);
            case BytesClass _ -> json.string(HexFormat.of().formatHex((byte[]) value));
            case StructClass struct -> {
                json.open('{');
                writeMembers(struct, (Object[]) value);
                json.close('}');
            }
            case ArrayClass array -> {
                json.open('[');
                for (Object element : (Object[]) value) {
                    writeValue(array.element(), element);
                }
                json.close(']');
            }
            case VariantClass _ -> writeValue(((Choice) value).type(), ((Choice) value).value());
            case null -> json.literal("null");
        }
    }

    private void writeInteger(IntegerClass type, long value) {
        if (type.kind() == IntegerClass.Kind.BOOLEAN) {
            json.literal(value != 0 ? "true" : "false");
        } else if (type.hasLabels()) {
            json.open('{');
            json.key("value");
            writeNumber(type, value);
            json.key("labels").open('[');
            type.labelsOf(value).forEach(json::string);
            json.close(']');
            json.close('}');
        } else {
            writeNumber(type, value);
        }
    }

    private void writeNumber(IntegerClass type, long value) {
        if (type.isSigned()) {
            json.signed(value);
        } else {
            json.unsigned(value);
        }
    }
}
