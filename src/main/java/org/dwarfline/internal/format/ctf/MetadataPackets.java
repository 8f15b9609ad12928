package org.dwarfline.internal.format.ctf;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.dwarfline.internal.io.FormatException;

/** The packets that a tracer may wrap its metadata's text in. */
final class MetadataPackets {
    private static final int PACKET_MAGIC = 0x75d11d57;
    private static final int CONTENT_LENGTH_AT = 24;
    private static final int SCHEMES_AT = 32;
    private static final int VERSION_AT = 35;
    private static final int HEADER_SIZE = 37;
    private static final int HEADER_SIZE_IN_VERSION_2 = 44;

    private MetadataPackets() {}

    /** Text that is in no packets is returned as it is. */
    static byte[] unwrap(byte[] bytes) throws FormatException {
        ByteBuffer packets = ByteBuffer.wrap(bytes);
        if (bytes.length < Integer.BYTES
                || (packets.getInt(0) != PACKET_MAGIC
                        && packets.order(ByteOrder.LITTLE_ENDIAN).getInt(0) != PACKET_MAGIC)) {
            return bytes;
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        // Bytes after the last packet that are too few for a header, such as a line break, hold no text.
        for (long next = 0; next == 0 || bytes.length - next >= HEADER_SIZE; ) {
            int at = (int) next;
            boolean hasHeader = bytes.length - at >= HEADER_SIZE;
            long content = hasHeader ? Integer.toUnsignedLong(packets.getInt(at + CONTENT_LENGTH_AT)) >>> 3 : 0;
            if (!hasHeader || content > bytes.length - at) {
                throw new FormatException("the file is truncated, in the packet at offset " + at);
            }
            long total = Integer.toUnsignedLong(packets.getInt(at + CONTENT_LENGTH_AT + Integer.BYTES)) >>> 3;
            int header = bytes[at + VERSION_AT] == 2 ? HEADER_SIZE_IN_VERSION_2 : HEADER_SIZE;
            if (packets.getInt(at) != PACKET_MAGIC || content < header || total < content) {
                throw new FormatException("the packet at offset " + at + " has a damaged header");
            }
            if (packets.getShort(at + SCHEMES_AT) != 0) {
                throw new FormatException("compressed and encrypted metadata are not supported");
            }
            text.write(bytes, at + header, (int) content - header);
            next += total;
        }
        return text.toByteArray();
    }
}
