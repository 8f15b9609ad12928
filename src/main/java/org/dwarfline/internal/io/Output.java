package org.dwarfline.internal.io;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.dwarfline.model.Text;

/** A growable buffer that answers are formatted into, as bytes. */
public final class Output extends OutputStream {
    private static final int BILLION = 1_000_000_000;
    private static final byte[] LOWER_DIGITS = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] UPPER_DIGITS = "0123456789ABCDEF".getBytes(StandardCharsets.US_ASCII);

    private byte[] bytes = new byte[1 << 12];
    private int size;

    private void reserve(int count) {
        if (count > bytes.length - size) {
            grow(count);
        }
    }

    private void grow(int count) {
        bytes = Arrays.copyOf(bytes, size + count + size / 2);
    }

    @Override
    public void write(int b) {
        reserve(1);
        bytes[size++] = (byte) b;
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        reserve(length);
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
    }

    @SuppressWarnings("deprecation") // It drops the high bytes, of which ASCII has none, in one copy.
    public void ascii(String text) {
        reserve(text.length());
        text.getBytes(0, text.length(), bytes, size);
        size += text.length();
    }

    public void text(Text text) {
        reserve(text.length());
        text.copyTo(bytes, size);
        size += text.length();
    }

    /** The path, or just what follows its last slash. */
    public void path(Text path, boolean baseNameOnly) {
        int start = size;
        text(path);
        if (baseNameOnly) {
            int base = size;
            while (base > start && bytes[base - 1] != '/') {
                base--;
            }
            System.arraycopy(bytes, base, bytes, start, size - base);
            size -= base - start;
        }
    }

    /** Reads the number as unsigned. */
    public void decimal(int number) {
        decimal(Integer.toUnsignedLong(number));
    }

    /** Reads the number as unsigned. */
    public void decimal(long number) {
        if (number >= 0 && number < BILLION) {
            int digits = 1;
            for (int limit = 10; number >= limit; limit *= 10) {
                digits++;
            }
            padded((int) number, digits);
        } else {
            long high = (number >>> 1) / (BILLION / 2);
            decimal(high);
            padded((int) (number - high * BILLION), 9);
        }
    }

    /** The last so many digits of a number that is not negative, with leading zeros. */
    public void padded(int number, int digits) {
        reserve(digits);
        byte[] target = bytes;
        int rest = number;
        for (int at = size + digits - 1, first = size; at >= first; at--) {
            // Division by ten, which C1 would leave to the slow instruction.
            int tenth = (int) ((rest * 0x66666667L) >>> 34);
            target[at] = (byte) ('0' + rest - 10 * tenth);
            rest = tenth;
        }
        size += digits;
    }

    /** With "0x", and capital letters. */
    public void upperHex(long number) {
        hex(number, 1, UPPER_DIGITS);
    }

    /** With "0x", and padded with zeros to at least so many digits. */
    public void hex(long number, int leastDigits) {
        hex(number, leastDigits, LOWER_DIGITS);
    }

    private void hex(long number, int leastDigits, byte[] alphabet) {
        int digits = Math.max(leastDigits, (Long.SIZE + 3 - Long.numberOfLeadingZeros(number)) >> 2);
        reserve(2 + digits);
        byte[] target = bytes;
        int at = size;
        target[at++] = '0';
        target[at++] = 'x';
        for (int shift = 4 * (digits - 1); shift >= 0; shift -= 4) {
            target[at++] = alphabet[(int) (number >>> shift) & 15];
        }
        size = at;
    }

    public void signedDecimal(long number) {
        if (number < 0) {
            write('-');
        }
        decimal(Math.abs(number));
    }

    /** Whether all from here on is printable ASCII, with no quote or backslash. */
    public boolean isPlainFrom(int start) {
        byte[] text = bytes;
        for (int at = start, end = size; at < end; at++) {
            byte b = text[at];
            if (b <= '"' ? b < ' ' || b == '"' : b == '\\') {
                return false;
            }
        }
        return true;
    }

    /** Removes all from here on, and returns it read as UTF-8. */
    public String takeFrom(int start) {
        String taken = new String(bytes, start, size - start, StandardCharsets.UTF_8);
        size = start;
        return taken;
    }

    /** A copy of all from here on. */
    public byte[] copyFrom(int start) {
        return Arrays.copyOfRange(bytes, start, size);
    }

    public int size() {
        return size;
    }

    public void append(Output other, int start, int end) {
        write(other.bytes, start, end - start);
    }

    public void clear() {
        size = 0;
    }

    /** Writes out what it holds, and empties it. */
    public void drainTo(OutputStream out) throws IOException {
        out.write(bytes, 0, size);
        size = 0;
    }
}
