package org.dwarfline.internal.io;

import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.dwarfline.internal.collect.Unsigned;
import org.jspecify.annotations.Nullable;

/** Reads numbers and strings from a window on a file or section. Its errors name the place and the offset. */
public final class ByteReader {
    /** One that takes little more than the record that points at it. */
    private static final int SHORT_STRING = 256;

    private final byte[] data;
    private final boolean bigEndian;
    private final String place;
    private final long base;
    private int position;
    private @Nullable ExpansionLimit strings;

    /** Reads {@code data}, which is found at offset {@code base} of {@code place}. */
    public ByteReader(byte[] data, ByteOrder order, String place, long base) {
        this.data = data;
        this.bigEndian = order == ByteOrder.BIG_ENDIAN;
        this.place = place;
        this.base = base;
    }

    /** A reader over one zero-terminated string. */
    public static ByteReader of(String string) {
        return new ByteReader((string + "\0").getBytes(StandardCharsets.UTF_8), ByteOrder.BIG_ENDIAN, "a name", 0);
    }

    /** The position within the window. */
    public int position() {
        return position;
    }

    public int size() {
        return data.length;
    }

    public int remaining() {
        return data.length - position;
    }

    public void seek(long newPosition) throws FormatException {
        if (Unsigned.less(data.length, newPosition)) {
            throw endsEarly();
        }
        position = (int) newPosition;
    }

    public void skip(long count) throws FormatException {
        if (Unsigned.less(remaining(), count)) {
            throw endsEarly();
        }
        position += (int) count;
    }

    public int u8() throws FormatException {
        // Few enough bytecodes for C1 to inline.
        return byteAt(position++);
    }

    private int byteAt(int at) throws FormatException {
        if (at >= data.length) {
            throw endsEarly();
        }
        return data[at] & 0xff;
    }

    public int u16() throws FormatException {
        return (int) unsigned(2);
    }

    public long u32() throws FormatException {
        return unsigned(4);
    }

    /** A number of up to eight bytes. */
    public long unsigned(int size) throws FormatException {
        int first = position;
        skip(size);
        long value = 0;
        for (int i = 0; i < size; i++) {
            value = value << 8 | (data[first + (bigEndian ? i : size - 1 - i)] & 0xff);
        }
        return value;
    }

    public long uleb() throws FormatException {
        int first = u8();
        return first < 0x80 ? first : restOfLeb(first, false);
    }

    public long sleb() throws FormatException {
        int first = u8();
        return first < 0x80 ? first << 25 >> 25 : restOfLeb(first, true);
    }

    private long restOfLeb(int first, boolean signed) throws FormatException {
        long value = first & 0x7f;
        int shift = 7;
        int next;
        do {
            next = u8();
            if (shift < Long.SIZE) {
                value |= (long) (next & 0x7f) << shift;
                shift += 7;
            }
        } while (next >= 0x80);
        return signed && shift < Long.SIZE ? value << -shift >> -shift : value;
    }

    /** So many bytes, in lower-case hexadecimal. */
    public String hex(long count) throws FormatException {
        int first = position;
        skip(count);
        return HexFormat.of().formatHex(data, first, position);
    }

    /** A name in a field of fixed size, padded with zeros. */
    public String paddedName(int size) throws FormatException {
        int first = position;
        skip(size);
        int length = 0;
        while (length < size && data[first + length] != 0) {
            length++;
        }
        return new String(data, first, length, StandardCharsets.UTF_8);
    }

    /** A zero-terminated string. */
    public String string() throws FormatException {
        int first = position;
        return new String(data, first, skipString(), StandardCharsets.UTF_8);
    }

    /** Moves past a zero-terminated string, and returns its length. */
    public int skipString() throws FormatException {
        int first = position;
        for (int i = first; i < data.length; i++) {
            if (data[i] == 0) {
                position = i + 1;
                return i - first;
            }
        }
        throw endsEarly();
    }

    /** The zero-terminated string at a position in the window. Does not move, so threads may share it. */
    public byte[] stringAt(long first) throws FormatException {
        if (strings != null) {
            strings.requireLeft();
        }
        for (long end = first; Unsigned.less(end, data.length); end++) {
            if (data[(int) end] == 0) {
                spendOnString(end - first);
                return Arrays.copyOfRange(data, (int) first, (int) end);
            }
        }
        throw new FormatException(place + " has no string at offset " + Unsigned.hex(base + first));
    }

    /** Racing threads may each start an allowance, which costs at most a few strings more. */
    private void spendOnString(long length) throws FormatException {
        if (length > SHORT_STRING) {
            ExpansionLimit allowance = strings != null ? strings : new ExpansionLimit(data.length);
            strings = allowance;
            allowance.spend(length);
        }
    }

    /** The byte at a position in the window, or 0 outside it. Does not move. */
    public int peek(long at) {
        return Unsigned.less(at, data.length) ? data[(int) at] & 0xff : 0;
    }

    public FormatException error(String problem) {
        return new FormatException(problem + " at offset " + Unsigned.hex(base + position) + " of " + place);
    }

    private FormatException endsEarly() {
        return error("the data ends early");
    }
}
