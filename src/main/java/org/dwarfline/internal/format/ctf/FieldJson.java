package org.dwarfline.internal.format.ctf;

import java.util.HexFormat;
import org.dwarfline.internal.json.JsonOutput;
import org.jspecify.annotations.Nullable;

/** Writes values as JSON. */
public final class FieldJson {
    private final JsonOutput json;

    public FieldJson(JsonOutput json) {
        this.json = json;
    }

    /** Adds each member to the object that is open. */
    public void members(@Nullable Fields fields) {
        for (int i = 0; fields != null && i < fields.type().size(); i++) {
            member(fields, i);
        }
    }

    public void member(Fields fields, int index) {
        StructClass.Member member = fields.type().member(index);
        json.key(member.name());
        if (member.type() instanceof IntegerClass integer) {
            writeInteger(integer, fields.integer(index));
        } else {
            write(member.type(), fields.value(index));
        }
    }

    private void write(@Nullable FieldClass type, Object value) {
        if (type instanceof IntegerClass integer) {
            writeInteger(integer, (Long) value);
        } else if (type instanceof BytesClass bytes && bytes.isString()) {
            json.string((byte[]) value);
        } else if (value instanceof byte[] blob) {
            json.string(HexFormat.of().formatHex(blob));
        } else if (type instanceof StructClass struct) {
            json.open('{');
            members(new Fields(struct, (Object[]) value));
            json.close('}');
        } else if (type instanceof ArrayClass array) {
            json.open('[');
            for (Object element : (Object[]) value) {
                write(array.element(), element);
            }
            json.close(']');
        } else if (value instanceof VariantClass.Choice choice) {
            write(choice.type(), choice.value());
        } else if (value instanceof Number real) {
            json.literal(Double.isFinite(real.doubleValue()) ? real.toString() : "\"" + real + "\"");
        } else {
            json.literal("null");
        }
    }

    private void writeInteger(IntegerClass type, long value) {
        if (type.kind() == IntegerClass.Kind.BOOLEAN) {
            json.literal(value != 0 ? "true" : "false");
        } else if (type.isPlain() || type.labels.isEmpty()) {
            writeNumber(type, value);
        } else {
            json.open('{');
            json.key("value");
            writeNumber(type, value);
            json.key("labels").open('[');
            type.labelsOf(value).forEach(json::string);
            json.close(']');
            json.close('}');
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
