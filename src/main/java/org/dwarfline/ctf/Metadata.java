package org.dwarfline.ctf;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.dwarfline.bytes.FileSource;
import org.dwarfline.bytes.FormatException;
import org.jspecify.annotations.Nullable;

/** What a trace's metadata says, in either version. */
public final class Metadata {
    private static final int LARGEST = 256 << 20;
    private static final int PACKET_MAGIC = 0x75d11d57;
    private static final int CONTENT_LENGTH_AT = 24;
    private static final int SCHEMES_AT = 32;
    private static final int VERSION_AT = 35;
    private static final int HEADER_SIZE = 37;
    private static final int HEADER_SIZE_IN_VERSION_2 = 44;

    // A reader of the metadata fills these.
    final Map<String, Object> environment = new HashMap<>();
    final Map<Long, StreamClass> streams = new HashMap<>();
    ByteOrder order = ByteOrder.LITTLE_ENDIAN;

    @Nullable
    StructClass packetHeader;

    /** The chunks of a rotated trace share its UUID. One with none has its path. */
    String identity;

    private Metadata(Path file) {
        identity = file.toString();
    }

    static Metadata read(Path file) throws IOException {
        byte[] bytes = FileSource.readAll(file, LARGEST);
        try {
            String text = new String(withoutPackets(bytes), StandardCharsets.UTF_8);
            Metadata metadata = new Metadata(file);
            if (text.indexOf(JsonMetadata.SEPARATOR) >= 0 && text.indexOf(JsonMetadata.SEPARATOR) < text.indexOf('{')) {
                JsonMetadata.read(text, metadata);
            } else {
                TsdlMetadata.read(text, metadata);
            }
            return metadata;
        } catch (IOException e) {
            throw FileSource.failure(file, e);
        }
    }

    private static byte[] withoutPackets(byte[] bytes) throws FormatException {
        ByteBuffer packets = ByteBuffer.wrap(bytes);
        if (bytes.length < Integer.BYTES
                || (packets.getInt(0) != PACKET_MAGIC
                        && packets.order(ByteOrder.LITTLE_ENDIAN).getInt(0) != PACKET_MAGIC)) {
            return bytes;
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (long next = 0; next < bytes.length; ) {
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

    void add(long id, StreamClass stream) throws FormatException {
        if (streams.put(id, stream) != null) {
            throw new FormatException("two streams have the id " + id);
        }
    }

    StreamClass stream(long id) throws FormatException {
        StreamClass stream = streams.get(id);
        if (stream == null) {
            throw new FormatException("the metadata has no stream with the id " + Long.toUnsignedString(id));
        }
        return stream;
    }

    /** A {@code String} or a {@code Long}; null if the environment has no such entry. */
    public @Nullable Object environment(String name) {
        return environment.get(name);
    }

    /** The same for all chunks of one trace. */
    public String identity() {
        return identity;
    }
}
