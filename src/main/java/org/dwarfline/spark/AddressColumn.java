package org.dwarfline.spark;

import java.math.BigDecimal;
import java.util.concurrent.atomic.AtomicBoolean;
import org.dwarfline.internal.text.Numbers;
import org.jspecify.annotations.Nullable;

/** Reads the values of a column of addresses. */
final class AddressColumn {
    private static final AtomicBoolean HAS_WARNED = new AtomicBoolean();

    private AddressColumn() {}

    /** @throws IllegalArgumentException if it is malformed, or ambiguous with a radix of 0 */
    static long toLong(@Nullable Object address, int radix) {
        return switch (address) {
            case BigDecimal wide -> Numbers.parse(wide.toPlainString(), 10);
            case Integer narrow -> Integer.toUnsignedLong(narrow);
            case Number number -> number.longValue();
            case String text when radix == 0 && Numbers.isAmbiguous(text) -> throw ambiguous(text);
            case null, default -> Numbers.parse(String.valueOf(address), radix == 10 ? 10 : 16);
        };
    }

    /** A row has no place for a message, so the executor's log gets the first. */
    private static IllegalArgumentException ambiguous(String address) {
        String message = "the address \"" + address + "\" may be decimal or hexadecimal, so its row is a bad_record;"
                + " write it with 0x or as a number, or call the builder's radix(10) or radix(16)";
        if (!HAS_WARNED.getAndSet(true)) {
            System.getLogger("org.dwarfline").log(System.Logger.Level.WARNING, message);
        }
        return new IllegalArgumentException(message);
    }
}
