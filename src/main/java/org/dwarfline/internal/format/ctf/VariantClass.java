package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** One of several fields, or for an optional field perhaps none, as an earlier field selects. A value is a {@link Choice}. */
public final class VariantClass extends FieldClass {
    /** The field that was selected. Its type is null for an optional field that is absent. */
    public record Choice(@Nullable FieldClass type, Object value) {}

    /** With no ranges, it is selected by the selector's label of its name. */
    record Option(String name, @Nullable Ranges ranges, FieldClass type) {
        @Nullable
        Ranges rangesOf(IntegerClass tag) {
            return ranges != null ? ranges : tag.labels.get(name);
        }
    }

    private static final Choice ABSENT = new Choice(null, List.of());

    final List<Option> options;
    /** Null until the variant is used, for one that CTF 1.8 declares without a tag. */
    final @Nullable FieldPath selector;

    private final boolean isOptional;

    VariantClass(List<Option> options, @Nullable FieldPath selector, boolean isOptional) throws FormatException {
        super(1, options.stream().map(Option::type).toList());
        this.options = options;
        this.selector = selector;
        this.isOptional = isOptional;
    }

    @Override
    Object decode(Decoder decoder) throws IOException {
        if (selector == null) {
            throw new FormatException("a variant has no tag");
        }
        long value = decoder.fields.integerAt(selector);
        IntegerClass tag = Objects.requireNonNull(decoder.fields.foundClass);
        for (int i = 0; i < options.size(); i++) {
            Option option = options.get(i);
            Ranges ranges = option.rangesOf(tag);
            if (tag.kind() == IntegerClass.Kind.BOOLEAN
                    ? value != 0
                    : ranges != null && ranges.contains(value, tag.isSigned())) {
                return new Choice(option.type(), option.type().decode(decoder));
            }
        }
        if (!isOptional) {
            throw new FormatException("a variant has no option for " + selector + " = " + value);
        }
        return ABSENT;
    }
}
