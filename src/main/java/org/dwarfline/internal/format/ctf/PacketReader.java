package org.dwarfline.internal.format.ctf;

import java.io.EOFException;
import java.io.IOException;
import java.util.Collection;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** Steps through the packets and events of one stream file. */
final class PacketReader {
    private static final long MAGIC = 0xc1fc1fc1L;
    private static final int BYTES_PER_VALUE = 24;

    final Decoder decoder;

    final Metadata metadata;

    private final BitReader bits;
    private long nextPacket;
    private long usualSize;
    private @Nullable StreamClass stream;
    private @Nullable FlatHeader flatHeader;
    private @Nullable Fields packetContext;
    private long recordStart;

    /** {@code clock} is the value that the stream's earlier files left. */
    PacketReader(StreamFile file, long clock) throws IOException {
        metadata = file.trace().metadata();
        bits = new BitReader(file.path(), file.size(), metadata.order);
        decoder = new Decoder(bits);
        decoder.clock = clock;
    }

    /** Where the packet or event that was read last starts, in bytes. */
    long offset() {
        return recordStart >>> 3;
    }

    /** Reads the next packet's header and context, whose roles the decoder then has. Returns false at the file's end. */
    boolean nextPacket() throws IOException {
        stream = null;
        if (nextPacket == bits.fileEnd) {
            return false;
        }
        recordStart = nextPacket;
        // If this header is damaged, the next packet is likely to be as far on, and its magic number will tell.
        nextPacket = usualSize == 0 ? bits.fileEnd : Math.min(bits.fileEnd, recordStart + usualSize);
        bits.startPacket(recordStart);
        decoder.startRecord();
        decoder.decode(Scope.PACKET_HEADER, metadata.packetHeader);
        if (decoder.stated(Role.MAGIC, MAGIC) != MAGIC) {
            throw new FormatException("no packet starts here: the magic number is wrong");
        }
        StreamClass found = metadata.stream(decoder.stated(Role.STREAM_CLASS_ID, Metadata.onlyKey(metadata.streams)));
        packetContext = decoder.decode(Scope.PACKET_CONTEXT, found.packetContext());
        long rest = bits.fileEnd - recordStart;
        long total = decoder.stated(Role.TOTAL_LENGTH, decoder.stated(Role.CONTENT_LENGTH, rest));
        long content = decoder.stated(Role.CONTENT_LENGTH, total);
        if (Unsigned.less(total, content) || Unsigned.less(content, Math.max(1, bits.position() - recordStart))) {
            throw new FormatException("the packet's sizes are impossible");
        }
        if (Unsigned.less(rest, total)) {
            nextPacket = bits.fileEnd;
            throw new EOFException(
                    "the file is truncated: the packet has " + (rest >>> 3) + " of its " + (total >>> 3) + " bytes");
        }
        bits.limitTo(recordStart + content);
        nextPacket = recordStart + ((total + 7) & ~7L);
        usualSize = decoder.has(Role.MAGIC) ? nextPacket - recordStart : 0;
        stream = found;
        flatHeader = FlatHeader.of(found.eventHeader());
        return true;
    }

    /** Nanoseconds for cycles of the packet's clock. */
    long time(long cycles) {
        Clock clock = stream == null ? null : stream.clock();
        return clock == null ? Event.NO_TIME : clock.nanos(cycles);
    }

    /** Those that the packet may have. */
    Collection<EventClass> eventClasses() {
        return stream == null ? metadata.eventClasses() : stream.events().values();
    }

    boolean isInLastPacket() {
        return nextPacket == bits.fileEnd;
    }

    void skipPacket() {
        stream = null;
    }

    /** The packet's next event; null if it has no more. */
    @Nullable
    Event nextEvent() throws IOException {
        StreamClass current = stream;
        if (current == null || bits.remaining() == 0) {
            return null;
        }
        recordStart = bits.position();
        decoder.startRecord();
        decoder.decodeHeader(current.eventHeader(), flatHeader);
        long cycles = decoder.clock;

        long id = decoder.has(Role.EVENT_CLASS_ID)
                ? decoder.stated(Role.EVENT_CLASS_ID, 0)
                : Metadata.onlyKey(current.events());
        EventClass type = current.events().get(id);
        if (type == null) {
            throw new FormatException("the metadata has no event with the id " + Long.toUnsignedString(id));
        }
        Fields common = decoder.decode(Scope.COMMON_CONTEXT, current.commonContext());
        Fields specific = decoder.decode(Scope.SPECIFIC_CONTEXT, type.context());
        Fields payload = decoder.decode(Scope.PAYLOAD, type.payload());
        long size = bits.position() - recordStart;
        if (size == 0) {
            throw new FormatException("an event has no bits, so its packet would never end");
        }
        long weight = (size >>> 3) + (long) BYTES_PER_VALUE * decoder.valuesInRecord();
        return new Event(metadata, type, time(cycles), cycles, packetContext, common, specific, payload, weight);
    }
}
