package org.dwarfline.internal.index;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.ByteWriter;
import org.dwarfline.internal.io.FormatException;

/** The outermost layer of an index file: its magic number and version, and blobs that each have a checksum. */
final class Container {
    static final int VERSION = 1;

    /** "DWARFLIN". */
    private static final long MAGIC = 0x4e494c4652415744L;

    private static final int PREFIX_SIZE = 12;
    private static final int POINTER_SIZE = 16;
    private static final int MAX_BLOB_SIZE = 1 << 30;

    /** Where a blob is, and its checksum. */
    record Pointer(long offset, long size, long crc) {
        static Pointer read(ByteReader reader) throws FormatException {
            return new Pointer(reader.unsigned(8), reader.u32(), reader.u32());
        }

        ByteWriter writeTo(ByteWriter writer) {
            return writer.unsigned(offset, 8).unsigned(size, 4).unsigned(crc, 4);
        }
    }

    private Container() {}

    static byte[] prefix() {
        return new ByteWriter().unsigned(MAGIC, 8).unsigned(VERSION, 4).toArray();
    }

    static boolean isIndex(ByteSource source) throws IOException {
        return source.size() >= Long.BYTES
                && reader(bytes(source, 0, Long.BYTES)).unsigned(8) == MAGIC;
    }

    /** The pointer to the header is the file's last bytes. */
    static byte[] readHeader(ByteSource source) throws IOException {
        if (!isIndex(source) || source.size() < PREFIX_SIZE + POINTER_SIZE) {
            throw new FormatException("not an index, or a truncated one");
        }
        long version = reader(bytes(source, Long.BYTES, 4)).u32();
        if (version != VERSION) {
            throw new FormatException(
                    "the index has version " + version + ", and this dwarfline reads version " + VERSION);
        }
        Pointer header = Pointer.read(reader(bytes(source, source.size() - POINTER_SIZE, POINTER_SIZE)));
        if (header.offset() + header.size() != source.size() - POINTER_SIZE) {
            throw new FormatException("the index is truncated or damaged");
        }
        return read(source, header);
    }

    static byte[] read(ByteSource source, Pointer blob) throws IOException {
        boolean fits = Unsigned.fits(blob.offset(), blob.size(), source.size()) && blob.size() <= MAX_BLOB_SIZE;
        byte[] bytes = bytes(source, blob.offset(), fits ? (int) blob.size() : 0);
        if (!fits || crc(bytes) != blob.crc()) {
            throw new FormatException("the index is damaged at offset " + Unsigned.hex(blob.offset()));
        }
        return bytes;
    }

    private static byte[] bytes(ByteSource source, long offset, int size) throws IOException {
        byte[] bytes = new byte[size];
        if (size > 0) {
            source.read(offset, ByteBuffer.wrap(bytes));
        }
        return bytes;
    }

    static ByteReader reader(byte[] blob) {
        return new ByteReader(blob, ByteOrder.LITTLE_ENDIAN, "a part of the index", 0);
    }

    static long crc(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    }
}
