package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** The state of decoding one stream file: the position, the clock, and what integers with roles have said. */
final class Decoder {
    private static final Role[] ROLES = Role.values();
    /** The limit on the values of one event. */
    private static final int MAX_VALUES = 1 << 22;
    /** Empty structures take no bits, so without this a short file could take for ever. */
    private static final int VALUES_PER_BIT = 4;

    private static final int FREE_VALUES = 1 << 16;
    private static final Object[] NO_VALUES = {};

    final BitReader bits;
    final EarlierFields fields = new EarlierFields(this);

    /** In cycles. */
    long clock;

    private final long[] stated = new long[ROLES.length];
    private final int[] statedSizes = new int[ROLES.length];
    private int statedRoles;
    private long valuesInFile;
    private long valuesBeforeEvent;
    private long headerStart;
    private @Nullable StructClass skippedHeader;

    Decoder(BitReader bits) {
        this.bits = bits;
    }

    @Nullable
    Fields decode(Scope scope, @Nullable StructClass type) throws IOException {
        Fields decoded = null;
        if (type != null && type.flat != null) {
            long[] integers = new long[type.size()];
            type.flat.read(this, integers);
            valuesInFile += integers.length;
            decoded = new Fields(type, integers);
        } else if (type != null) {
            fields.begin(scope);
            decoded = new Fields(type, type.decode(this));
        }
        fields.finished[scope.index] = decoded;
        return decoded;
    }

    /** Decodes an event's header. If it has a flat form, its values are built only when a later field refers to it. */
    void decodeHeader(@Nullable StructClass type, @Nullable FlatHeader flat) throws IOException {
        headerStart = bits.position();
        skippedHeader = flat != null && flat.read(this) ? type : null;
        if (skippedHeader == null) {
            bits.moveTo(headerStart);
            decode(Scope.EVENT_HEADER, type);
        }
    }

    /** A scope that comes before the one that is being decoded. */
    @Nullable
    Fields finished(int scopeIndex) throws IOException {
        if (scopeIndex == Scope.EVENT_HEADER.index && skippedHeader != null) {
            long position = bits.position();
            bits.moveTo(headerStart);
            fields.finished[scopeIndex] = new Decoder(bits).decode(Scope.EVENT_HEADER, skippedHeader);
            bits.moveTo(position);
            skippedHeader = null;
        }
        return fields.finished[scopeIndex];
    }

    /** Forgets what the last packet or event stated. */
    void startRecord() {
        statedRoles = 0;
        valuesBeforeEvent = valuesInFile;
    }

    int valuesInRecord() {
        return (int) (valuesInFile - valuesBeforeEvent);
    }

    Object[] allocate(long count) throws FormatException {
        if (Unsigned.less(MAX_VALUES - valuesInRecord(), count)) {
            throw new FormatException("an event exceeds the limit of " + MAX_VALUES + " values");
        }
        if (count > bits.remaining() + FREE_VALUES
                || valuesInFile > FREE_VALUES + VALUES_PER_BIT * bits.position() + MAX_VALUES) {
            throw new FormatException("there are more values than the packet can hold");
        }
        valuesInFile += count;
        return count == 0 ? NO_VALUES : new Object[(int) count];
    }

    void note(int roles, long value, int size) {
        statedRoles |= roles;
        for (int rest = roles; rest != 0; rest &= rest - 1) {
            stated[Integer.numberOfTrailingZeros(rest)] = value;
            statedSizes[Integer.numberOfTrailingZeros(rest)] = size;
        }
        if ((roles & Role.TIMESTAMP.bit) != 0) {
            clock = widen(clock, value, size);
        }
    }

    /** The first value from {@code earlier} on that has these low bits. */
    private static long widen(long earlier, long lowBits, int size) {
        return earlier + ((lowBits - earlier) << -size >>> -size);
    }

    boolean has(Role role) {
        return (statedRoles & role.bit) != 0;
    }

    long stated(Role role, long otherwise) {
        return has(role) ? stated[role.index] : otherwise;
    }

    /** A counter or time of which only the low bits may be stated, given an earlier value of it. */
    long widened(Role role, long earlier) {
        return has(role) ? widen(earlier, stated[role.index], statedSizes[role.index]) : earlier;
    }
}
