package org.dwarfline.model;

import org.dwarfline.internal.collect.Unsigned;
import org.jspecify.annotations.Nullable;

/**
 * A place in a binary.
 *
 * @param value a link-time address; or an offset in the section, if there is one
 * @param section set only for a file that is not linked
 */
public record Address(long value, @Nullable String section) {
    /** A link-time address. */
    public static Address of(long value) {
        return new Address(value, null);
    }

    public Address plus(long distance) {
        return new Address(value + distance, section);
    }

    @Override
    public String toString() {
        return Unsigned.hex(value) + (section == null ? "" : " (" + section + ")");
    }
}
