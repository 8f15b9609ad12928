package org.dwarfline.internal.io;

import java.util.Arrays;

/** A growable buffer of what a little-endian {@link ByteReader} reads. */
public final class ByteWriter {
    private byte[] bytes = new byte[256];
    private int size;

    public ByteWriter u8(int value) {
        if (size == bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * size);
        }
        bytes[size++] = (byte) value;
        return this;
    }

    public ByteWriter unsigned(long value, int byteCount) {
        for (int i = 0; i < byteCount; i++) {
            u8((int) (value >>> (8 * i)));
        }
        return this;
    }

    public ByteWriter uleb(long value) {
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            u8((int) rest | 0x80);
        }
        return u8((int) rest);
    }

    public ByteWriter sleb(long value) {
        long rest = value;
        for (; rest < -0x40 || rest >= 0x40; rest >>= 7) {
            u8((int) rest | 0x80);
        }
        return u8((int) rest & 0x7f);
    }

    public ByteWriter bytes(byte[] more) {
        if (more.length > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, 2 * (size + more.length));
        }
        System.arraycopy(more, 0, bytes, size, more.length);
        size += more.length;
        return this;
    }

    /** Bytes that hold no zero, and a zero after them. */
    public ByteWriter string(byte[] text) {
        return bytes(text).u8(0);
    }

    public int size() {
        return size;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }
}
