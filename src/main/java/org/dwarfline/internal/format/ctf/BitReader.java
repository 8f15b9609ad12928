package org.dwarfline.internal.format.ctf;

import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.RawPaths;

/**
 * Reads a stream file through a window. The file is open only while the window is filled, since a trace can have more
 * streams than a process has descriptors. Positions are in bits, from the start of the file.
 */
final class BitReader {
    /** The limit on one string or blob, in bytes. */
    private static final int MAX_FIELD_LENGTH = 64 << 20;

    /** Small at first, since every stream of a trace is opened for its first event. */
    private static final int FIRST_WINDOW = 1 << 10;

    private static final int WINDOW = 1 << 16;
    /** A number is read as a whole word and one more byte, wherever it ends. */
    private static final int SLACK = Long.BYTES + 1;

    private final Path file;
    private final ByteOrder traceOrder;
    final long fileEnd;

    private byte[] window = new byte[0];
    private ByteBuffer words = ByteBuffer.wrap(window);
    // In bytes.
    private long windowStart;
    private long windowEnd;

    private long packetStart;
    private long position;
    private long limit;
    /** How many bits the last variable-length integer held. */
    int lastLebSize;

    BitReader(Path file, long fileSize, ByteOrder traceOrder) {
        this.file = file;
        this.traceOrder = traceOrder;
        fileEnd = fileSize * Byte.SIZE;
    }

    long position() {
        return position;
    }

    long remaining() {
        return limit - position;
    }

    void startPacket(long start) {
        packetStart = start;
        position = start;
        limit = fileEnd;
    }

    void moveTo(long earlier) {
        position = earlier;
    }

    void limitTo(long contentEnd) {
        limit = contentEnd;
    }

    void align(int alignment) throws IOException {
        position += (packetStart - position) & (alignment - 1);
        if (position > limit) {
            throw overrun();
        }
    }

    private IOException overrun() {
        return limit == fileEnd
                ? new EOFException("the file is truncated")
                : new FormatException("a field runs past the end of its packet");
    }

    /** Makes so many bits from the position readable, and returns the index of their first byte. */
    private int require(long bits) throws IOException {
        if (bits > limit - position) {
            throw overrun();
        }
        long first = position >>> 3;
        if (first < windowStart || position + bits > windowEnd << 3) {
            fill(first, (int) (bits >>> 3) + 2);
        }
        return (int) (first - windowStart);
    }

    private void fill(long first, int wanted) throws IOException {
        int size =
                (int) Math.min((fileEnd >>> 3) - first, Math.max(wanted, window.length == 0 ? FIRST_WINDOW : WINDOW));
        if (window.length < size + SLACK || window.length > 2 * Math.max(size, WINDOW)) {
            window = new byte[size + SLACK];
            words = ByteBuffer.wrap(window).order(ByteOrder.LITTLE_ENDIAN);
        }
        windowEnd = windowStart = first;
        try (RandomAccessFile in = RawPaths.open(file, reachable -> new RandomAccessFile(reachable, "r"))) {
            in.seek(first);
            in.readFully(window, 0, size);
        } catch (EOFException e) {
            throw new IOException("the file changed while it was being read", e);
        }
        windowEnd = first + size;
    }

    /** A number of a fixed size, not sign-extended. */
    long read(BitLayout layout) throws IOException {
        return numberAt(take((int) layout.alignment(), layout.size()), layout);
    }

    /** Aligns, and steps over so many bits. Returns their place, which holds until the next read. */
    int take(int alignment, int size) throws IOException {
        long start = position + ((packetStart - position) & (alignment - 1));
        position = start;
        if (start + size > Math.min(limit, windowEnd << 3) || start < windowStart << 3) {
            require(size);
        }
        position = start + size;
        return (int) (start - (windowStart << 3));
    }

    /** The number at a place among the bits that were taken last, not sign-extended. */
    long numberAt(int place, BitLayout layout) {
        int size = layout.size();
        int skipped = place & 7;
        long word = words.getLong(place >>> 3);
        long ninth = window[(place >>> 3) + Long.BYTES] & 0xffL;
        ByteOrder order = layout.order();
        long value = (order != null ? order : traceOrder) == ByteOrder.LITTLE_ENDIAN
                ? ((word >>> skipped) | (ninth << 1 << (63 - skipped))) << -size >>> -size
                : ((Long.reverseBytes(word) << skipped) | (ninth >>> (Byte.SIZE - skipped))) >>> -size;
        return layout.isReversed() ? Long.reverse(value) >>> -size : value;
    }

    long leb128(boolean isSigned) throws IOException {
        align(Byte.SIZE);
        long value = 0;
        int size = 0;
        int next;
        do {
            int index = require(Byte.SIZE);
            next = window[index];
            position += Byte.SIZE;
            if (size > Long.SIZE) {
                throw new FormatException("a variable-length integer has more than 64 bits");
            }
            value |= (long) (next & 0x7f) << size;
            size += 7;
        } while (next < 0);
        lastLebSize = Math.min(size, Long.SIZE);
        return isSigned ? value << -lastLebSize >> -lastLebSize : value;
    }

    byte[] bytes(long count) throws IOException {
        if (Unsigned.less(MAX_FIELD_LENGTH, count)) {
            throw tooLong();
        }
        int index = require(count * Byte.SIZE);
        position += count * Byte.SIZE;
        return Arrays.copyOfRange(window, index, index + (int) count);
    }

    /** A string without the null character that ends it. */
    byte[] terminated(int unitSize) throws IOException {
        for (long wanted = unitSize; wanted <= MAX_FIELD_LENGTH; ) {
            int start = require(wanted * Byte.SIZE);
            int available = (int) (Math.min(windowEnd, limit >>> 3) - windowStart) - start;
            int end = nullAt(window, start, start + available, unitSize);
            if (end < start + available) {
                position += (long) (end - start + unitSize) * Byte.SIZE;
                return Arrays.copyOfRange(window, start, end);
            }
            wanted = Math.max(available + 1L, Math.min(2L * available, remaining() >>> 3));
        }
        throw tooLong();
    }

    /** Where the first null character is, or {@code end}. */
    static int nullAt(byte[] bytes, int start, int end, int unitSize) {
        for (int at = start; at + unitSize <= end; at += unitSize) {
            int zeros = 0;
            while (zeros < unitSize && bytes[at + zeros] == 0) {
                zeros++;
            }
            if (zeros == unitSize) {
                return at;
            }
        }
        return end;
    }

    private static FormatException tooLong() {
        return new FormatException("a field exceeds the limit of " + MAX_FIELD_LENGTH + " bytes");
    }
}
