package org.dwarfline.cli;

import java.util.HexFormat;
import org.dwarfline.internal.format.ctf.ArrayClass;
import org.dwarfline.internal.format.ctf.BytesClass;
import org.dwarfline.internal.format.ctf.Event;
import org.dwarfline.internal.format.ctf.FieldClass;
import org.dwarfline.internal.format.ctf.Fields;
import org.dwarfline.internal.format.ctf.IntegerClass;
import org.dwarfline.internal.format.ctf.StructClass;
import org.dwarfline.internal.format.ctf.VariantClass;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.json.JsonOutput;
import org.dwarfline.trace.DebugInfo;
import org.dwarfline.trace.EventInfo;
import org.jspecify.annotations.Nullable;

/** One JSON object for each event. */
final class TraceJson implements EventWriter {
    private final JsonOutput json;

    TraceJson(Output out) {
        json = new JsonOutput(out);
    }

    @Override
    public void write(Event event, @Nullable EventInfo info, long previousTime) {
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

    private void writeValue(@Nullable FieldClass type, @Nullable Object value) {
        if (type instanceof IntegerClass integer && value instanceof Long number) {
            writeInteger(integer, number);
        } else if (type instanceof BytesClass kind && value instanceof byte[] bytes) {
            if (kind.isString()) {
                json.string(bytes);
            } else {
                json.string(HexFormat.of().formatHex(bytes));
            }
        } else if (type instanceof StructClass struct && value instanceof Object[] members) {
            json.open('{');
            writeMembers(struct, members);
            json.close('}');
        } else if (type instanceof ArrayClass array && value instanceof Object[] elements) {
            json.open('[');
            for (Object element : elements) {
                writeValue(array.element(), element);
            }
            json.close(']');
        } else if (value instanceof VariantClass.Choice choice) {
            writeValue(choice.type(), choice.value());
        } else if (value instanceof Number real) {
            json.literal(Double.isFinite(real.doubleValue()) ? real.toString() : "\"" + real + "\"");
        } else {
            json.literal("null");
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
            for (String label : type.labelsOf(value)) {
                json.string(label);
            }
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
