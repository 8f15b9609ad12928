package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.dwarfline.internal.io.FormatException;

/** An integer, enumeration, boolean or array of bits. A value is a {@code Long}. */
public final class IntegerClass extends FieldClass {
    /** What the bits mean. */
    public enum Kind {
        UNSIGNED,
        SIGNED,
        BOOLEAN,
        BITS
    }

    final BitLayout layout;
    /** Those of an enumeration hold values, and those of {@link Kind#BITS} hold bit numbers. */
    final Map<String, Ranges> labels;
    /** The bits of its {@link Role}s. */
    final int roles;

    private final Kind kind;
    private final int base;
    private final boolean isPlain;

    IntegerClass(BitLayout layout, Kind kind, int base, Map<String, Ranges> labels, int roles) throws FormatException {
        super(layout.alignment(), List.of());
        this.layout = layout;
        this.kind = kind;
        this.base = base;
        this.labels = labels;
        this.roles = roles;
        isPlain = labels.isEmpty() && (kind == Kind.SIGNED || kind == Kind.UNSIGNED);
    }

    IntegerClass withLabels(Map<String, Ranges> newLabels) throws FormatException {
        return new IntegerClass(layout, kind, base, newLabels, roles);
    }

    IntegerClass withRole(Role role) throws FormatException {
        return new IntegerClass(layout, kind, base, labels, role.bit);
    }

    @Override
    Object decode(Decoder decoder) throws IOException {
        BitReader bits = decoder.bits;
        return layout.size() == BitLayout.VARIABLE
                ? finish(decoder, bits.leb128(isSigned()), bits.lastLebSize)
                : finish(decoder, bits.read(layout), layout.size());
    }

    /** The value of so many bits, of which the decoder is told if they have a role. */
    long finish(Decoder decoder, long bits, int size) {
        if (roles != 0) {
            decoder.note(roles, bits, size);
        }
        return kind == Kind.SIGNED ? bits << -size >> -size : bits;
    }

    public Kind kind() {
        return kind;
    }

    public boolean isSigned() {
        return kind == Kind.SIGNED;
    }

    /** How many bits a value can have. */
    public int size() {
        return layout.size() == BitLayout.VARIABLE ? Long.SIZE : layout.size();
    }

    /** The base that it is best shown in: 2, 8, 10 or 16. */
    public int base() {
        return base;
    }

    /** Whether it is only a number: no enumeration, boolean or array of bits. */
    public boolean isPlain() {
        return isPlain;
    }

    /** An enumeration's labels for a value, in CTF 1.8 as declared and in CTF 2 by name; or the flags that are set. */
    public List<String> labelsOf(long value) {
        return labels.entrySet().stream()
                .filter(label -> applies(label.getValue(), value))
                .map(Map.Entry::getKey)
                .toList();
    }

    private boolean applies(Ranges ranges, long value) {
        return kind == Kind.BITS
                ? IntStream.range(0, Long.SIZE)
                        .anyMatch(bit -> ((value >>> bit) & 1) != 0 && ranges.contains(bit, false))
                : ranges.contains(value, isSigned());
    }

    @Override
    public boolean isInternal() {
        return roles != 0;
    }
}
