package org.dwarfline.bytes;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.dwarfline.model.Text;

/** A growable buffer that answers are formatted into, as bytes. */
public final class Output extends OutputStream {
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

    public void ascii(String text) {
        reserve(text.length());
        for (int i = 0; i < text.length(); i++) {
            bytes[size++] = (byte) text.charAt(i);
        }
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
        if (number < 0) {
            ascii(Integer.toUnsignedString(number));
            return;
        }
        int digits = 1;
        for (long limit = 10; number >= limit; limit *= 10) {
            digits++;
        }
        reserve(digits);
        int rest = number;
        for (int at = size + digits - 1; at >= size; at--) {
            // Division by ten, which the quick compiler would leave to the slow instruction.
            int tenth = (int) ((rest * 0x66666667L) >>> 34);
            bytes[at] = (byte) ('0' + rest - 10 * tenth);
            rest = tenth;
        }
        size += digits;
    }

    /** With "0x", and padded with zeros to at least so many digits. */
    public void hex(long number, int leastDigits) {
        ascii("0x");
        int digits = Math.max(leastDigits, (Long.SIZE + 3 - Long.numberOfLeadingZeros(number)) / 4);
        for (int shift = 4 * (digits - 1); shift >= 0; shift -= 4) {
            write(Character.forDigit((int) (number >>> shift) & 15, 16));
        }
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
