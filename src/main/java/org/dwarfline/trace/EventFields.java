package org.dwarfline.trace;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.SequencedSet;
import java.util.stream.Collectors;
import org.dwarfline.internal.format.ctf.ArrayClass;
import org.dwarfline.internal.format.ctf.BytesClass;
import org.dwarfline.internal.format.ctf.FieldClass;
import org.dwarfline.internal.format.ctf.Fields;
import org.dwarfline.internal.format.ctf.IntegerClass;
import org.dwarfline.internal.format.ctf.StructClass;
import org.dwarfline.internal.format.ctf.VariantClass;
import org.jspecify.annotations.Nullable;

/**
 * Fields by name: an event's payload, its contexts, or a structure in either. A variant stands for the field that it
 * selects. Each getter throws {@link NoSuchElementException} if there is no such field, and each typed one
 * {@link IllegalArgumentException} if the field is of another type. Immutable.
 */
public final class EventFields {
    /** A value with its class, which is null for an optional field that is absent. */
    private record Field(@Nullable FieldClass type, Object value) {
        static Field of(@Nullable FieldClass type, Object value) {
            return value instanceof VariantClass.Choice choice
                    ? of(choice.type(), choice.value())
                    : new Field(type, value);
        }

        @Nullable
        Object toJava() {
            return switch (type) {
                case IntegerClass integer when integer.kind() == IntegerClass.Kind.BOOLEAN -> (Long) value != 0;
                case BytesClass bytes when bytes.isString() -> new String((byte[]) value, StandardCharsets.UTF_8);
                case BytesClass _ -> ((byte[]) value).clone();
                case StructClass struct -> new EventFields(new Fields(struct, (Object[]) value));
                case ArrayClass array ->
                    Arrays.stream((Object[]) value)
                            .map(element -> of(array.element(), element).toJava())
                            .toList();
                case null -> null;
                default -> value instanceof Float real ? (Object) real.doubleValue() : value;
            };
        }
    }

    /** Later ones hide earlier ones. */
    private final @Nullable Fields[] scopes;

    EventFields(@Nullable Fields... scopes) {
        this.scopes = scopes;
    }

    /** In the trace's order, without those that serve only the format, such as a packet's size. */
    public SequencedSet<String> names() {
        SequencedSet<String> names = new LinkedHashSet<>();
        for (Fields scope : scopes) {
            if (scope != null) {
                scope.type().members().stream()
                        .filter(member -> !member.type().isInternal())
                        .forEach(member -> names.add(member.name().toString()));
            }
        }
        return Collections.unmodifiableSequencedSet(names);
    }

    /** Whether there is a field of this name. */
    public boolean has(String name) {
        return find(name) != null;
    }

    /**
     * A {@code Long}, {@code Boolean}, {@code Double}, {@code String}, {@code byte[]}, {@code EventFields} or a
     * {@code List} of those. Null for an optional field that is absent.
     */
    public @Nullable Object get(String name) {
        return field(name).toJava();
    }

    /** An integer, an enumeration's value, or a boolean as 0 or not. An unsigned one keeps all its 64 bits. */
    public long integer(String name) {
        return as(name, field(name).value(), Long.class, "an integer");
    }

    /** A floating-point number. */
    public double real(String name) {
        return as(name, get(name), Double.class, "a floating-point number");
    }

    /** Bytes that are not UTF-8 become U+FFFD. */
    public String string(String name) {
        return as(name, get(name), String.class, "a string");
    }

    /** The labels of an enumeration's value, or the flags that are set. */
    public List<String> labels(String name) {
        return as(name, field(name).type(), IntegerClass.class, "an enumeration")
                .labelsOf(integer(name));
    }

    /** An array or sequence of integers. */
    public long[] integers(String name) {
        return list(name).stream()
                .mapToLong(element -> as(name, element, Long.class, "an array of integers"))
                .toArray();
    }

    /** An array or sequence, with its elements as {@link #get} gives them. */
    public List<?> list(String name) {
        return as(name, get(name), List.class, "an array");
    }

    /** The members of a structure. */
    public EventFields structure(String name) {
        return as(name, get(name), EventFields.class, "a structure");
    }

    private @Nullable Field find(String name) {
        for (int i = scopes.length - 1; i >= 0; i--) {
            Fields scope = scopes[i];
            int index = scope == null ? -1 : scope.type().indexOfName(name);
            if (scope != null
                    && index >= 0
                    && !scope.type().member(index).type().isInternal()) {
                return Field.of(scope.type().member(index).type(), scope.value(index));
            }
        }
        return null;
    }

    private Field field(String name) {
        Field field = find(name);
        if (field == null) {
            throw new NoSuchElementException("there is no field '" + name + "' among " + names());
        }
        return field;
    }

    private static <T> T as(String name, @Nullable Object value, Class<T> type, String kind) {
        if (value == null || !type.isInstance(value)) {
            throw new IllegalArgumentException("the field '" + name + "' is not " + kind);
        }
        return type.cast(value);
    }

    @Override
    public String toString() {
        return names().stream().map(name -> name + "=" + get(name)).collect(Collectors.joining(", ", "{", "}"));
    }
}
