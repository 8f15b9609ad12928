package org.dwarfline.internal.format.ctf;

import static org.apache.commons.lang3.StringUtils.leftPad;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.dwarfline.internal.io.Output;
import org.jspecify.annotations.Nullable;

/** Writes values as babeltrace2 shows them. */
public final class FieldText {
    private static final MathContext SIX_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);
    /** By byte; null for one that stands for itself. */
    private static final @Nullable String[] ESCAPES = new String[256];

    static {
        for (int control = 0; control <= 0x7f; control = control == 0x1f ? 0x7f : control + 1) {
            ESCAPES[control] = "\\x" + HexFormat.of().toHexDigits((byte) control);
        }
        String named = "\007\b\033\f\n\r\t\013\\'\"?";
        for (int i = 0; i < named.length(); i++) {
            ESCAPES[named.charAt(i)] = "\\" + "abefnrtv\\'\"?".charAt(i);
        }
    }

    private final Output out;

    public FieldText(Output out) {
        this.out = out;
    }

    /** What goes between a structure's braces, without the member at {@code skipped}, if there is one. */
    public void members(Fields fields, int skipped) {
        StructClass type = fields.type();
        boolean isFirst = true;
        for (int i = 0; i < type.size(); i++) {
            StructClass.Member member = type.member(i);
            if (i == skipped || member.type().isInternal()) {
                continue;
            }
            if (isFirst) {
                out.write(' ');
                out.text(member.name());
                out.ascii(" = ");
                isFirst = false;
            } else {
                out.text(member.label());
            }
            if (member.type() instanceof IntegerClass integer) {
                writeInteger(integer, fields.integer(i));
            } else {
                write(member.type(), fields.value(i));
            }
        }
    }

    /** No pattern switch, since linking one costs as much as listing thousands of events. */
    private void write(FieldClass type, Object value) {
        if (type instanceof IntegerClass integer) {
            writeInteger(integer, (Long) value);
        } else if (type instanceof BytesClass bytes && bytes.isString()) {
            quoted((byte[]) value);
        } else if (value instanceof byte[] blob) {
            out.ascii("{ " + HexFormat.of().withSuffix(" ").formatHex(blob) + "}");
        } else if (type instanceof StructClass struct) {
            out.write('{');
            members(new Fields(struct, (Object[]) value), -1);
            out.ascii(" }");
        } else if (type instanceof ArrayClass array) {
            writeArray(array.element(), (Object[]) value);
        } else if (value instanceof VariantClass.Choice choice) {
            writeChoice(choice);
        } else {
            out.ascii(likePrintf(((Number) value).doubleValue()));
        }
    }

    private void writeArray(FieldClass element, Object[] values) {
        out.write('[');
        for (int i = 0; i < values.length; i++) {
            out.ascii(i == 0 ? " [" : ", [");
            out.decimal(i);
            out.ascii("] = ");
            write(element, values[i]);
        }
        out.ascii(" ]");
    }

    private void writeChoice(VariantClass.Choice choice) {
        if (choice.type() == null) {
            out.ascii("<none>");
            return;
        }
        out.ascii("{ ");
        write(choice.type(), choice.value());
        out.ascii(" }");
    }

    private void writeInteger(IntegerClass type, long value) {
        if (type.isPlain()) {
            writeNumber(type, value);
        } else if (type.kind() == IntegerClass.Kind.BOOLEAN) {
            out.ascii(value != 0 ? "true" : "false");
        } else if (type.kind() == IntegerClass.Kind.BITS) {
            out.upperHex(value);
            if (!type.labelsOf(value).isEmpty()) {
                writeLabels(" { ", type.labelsOf(value), " }");
            }
        } else {
            List<String> labels = type.labelsOf(value);
            writeLabels(labels.isEmpty() ? "( <unknown>" : "( ", labels, " : container = ");
            writeNumber(type, value);
            out.ascii(" )");
        }
    }

    private void writeLabels(String before, List<String> labels, String after) {
        out.ascii(before);
        for (int i = 0; i < labels.size(); i++) {
            out.ascii(i == 0 ? "" : ", ");
            quoted(labels.get(i));
        }
        out.ascii(after);
    }

    private void writeNumber(IntegerClass type, long value) {
        switch (type.base()) {
            case 16 -> out.upperHex(inWholeDigits(value, type.size(), 4));
            case 8 -> out.ascii("0" + Long.toOctalString(inWholeDigits(value, type.size(), 3)));
            case 2 ->
                out.ascii("0b" + leftPad(Long.toBinaryString(inWholeDigits(value, type.size(), 1)), type.size(), '0'));
            default -> {
                if (type.isSigned()) {
                    out.signedDecimal(value);
                } else {
                    out.decimal(value);
                }
            }
        }
    }

    /** Cuts a negative number's sign bits after its highest digit. */
    private static long inWholeDigits(long value, int size, int bitsInDigit) {
        int bits = Math.min(Long.SIZE, size + Math.floorMod(-size, bitsInDigit));
        return value << -bits >>> -bits;
    }

    /** C's "%g". Java's keeps trailing zeros, and rounds the shortest decimal and not the exact value. */
    private static String likePrintf(double value) {
        String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
        if (!Double.isFinite(value) || value == 0) {
            return sign + (value == 0 ? "0" : Double.isNaN(value) ? "nan" : "inf");
        }
        BigDecimal rounded = new BigDecimal(value).round(SIX_DIGITS).stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        if (exponent >= -4 && exponent < SIX_DIGITS.getPrecision()) {
            return rounded.toPlainString();
        }
        return rounded.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    public void quoted(String text) {
        quoted(text.getBytes(StandardCharsets.UTF_8));
    }

    private void quoted(byte[] text) {
        out.write('"');
        int plain = 0;
        for (int i = 0; i < text.length; i++) {
            String escape = ESCAPES[text[i] & 0xff];
            if (escape != null) {
                out.write(text, plain, i - plain);
                out.ascii(escape);
                plain = i + 1;
            }
        }
        out.write(text, plain, text.length - plain);
        out.write('"');
    }
}
