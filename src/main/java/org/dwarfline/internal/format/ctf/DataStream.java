package org.dwarfline.internal.format.ctf;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The events of one stream, through all the files that rotation spread it over. */
final class DataStream {
    private static final int MAX_SEEN = 1 << 14;

    /** Breaks ties in time. */
    final int rank;

    /** That of its trace. */
    final String identity;

    private final Deque<StreamFile> files;
    /** The latest packets and their files, since snapshots of one session repeat those that they share. */
    private final SequencedMap<List<Long>, Path> seen = new LinkedHashMap<>();

    private final boolean hasSeveralFiles;
    private final TraceListener listener;
    private @Nullable PacketReader reader;

    // What the latest packet stated.
    private boolean hasHadPacket;
    private long packetBegin;
    private long sequenceNumber;
    private long discarded;
    private long packetEndTime = Event.NO_TIME;

    private long eventTime = Event.NO_TIME;
    /** The reader that met damage, if no sound packet has come since. */
    private @Nullable PacketReader damaged;

    DataStream(int rank, List<StreamFile> files, TraceListener listener) {
        this.rank = rank;
        this.files = new ArrayDeque<>(files);
        this.listener = listener;
        hasSeveralFiles = files.size() > 1;
        identity = files.getFirst().trace().identity;
    }

    /** Null at the end. A damaged packet costs the rest of itself, or of its file if the next cannot be found. */
    @Nullable
    Event next() {
        while (!files.isEmpty()) {
            try {
                PacketReader current = reader != null ? reader : new PacketReader(files.getFirst(), packetBegin);
                reader = current;
                Event event = current.nextEvent();
                if (event != null) {
                    eventTime = event.time();
                    return event;
                }
                if (current.nextPacket()) {
                    account(current);
                } else {
                    files.remove();
                    reader = null;
                }
            } catch (IOException e) {
                skipDamage(e);
            }
        }
        endDamage(Long.MAX_VALUE);
        return null;
    }

    private void skipDamage(IOException cause) {
        if (reader == null) {
            listener.damaged(files.remove().path() + ": " + cause.getMessage());
            return;
        }
        damaged = reader;
        reader.skipPacket();
        String cost = cause instanceof EOFException
                ? ""
                : "; the rest of the " + (reader.isInLastPacket() ? "file" : "packet") + " is skipped";
        listener.damaged(files.getFirst().path() + ": at offset " + reader.offset() + ": " + cause.getMessage() + cost);
    }

    private void endDamage(long time) {
        if (damaged != null) {
            listener.gap(damaged.metadata, damaged.eventClasses(), eventTime, time);
            damaged = null;
        }
    }

    /** Remembers the packet, and says whether another file had it already. */
    private boolean rememberAndFind(Decoder header) {
        List<Long> marks = Stream.of(Role.TIMESTAMP, Role.PACKET_END, Role.SEQUENCE_NUMBER, Role.CONTENT_LENGTH)
                .map(role -> header.stated(role, 0))
                .toList();
        Path file = files.getFirst().path();
        Path earlier = seen.putIfAbsent(marks, file);
        if (seen.size() > MAX_SEEN) {
            seen.pollFirstEntry();
        }
        return earlier != null && !earlier.equals(file);
    }

    private void account(PacketReader packet) {
        Decoder header = packet.decoder;
        if (hasSeveralFiles && rememberAndFind(header)) {
            packet.skipPacket();
            return;
        }
        Path file = files.getFirst().path();
        long beginTime = packet.time(header.clock);
        long endTime = packet.time(header.widened(Role.PACKET_END, header.clock));
        endDamage(beginTime);
        long number = header.widened(Role.SEQUENCE_NUMBER, sequenceNumber);
        if (hasHadPacket && number - sequenceNumber > 1) {
            listener.lost(0, number - sequenceNumber - 1, file, beginTime);
            listener.gap(packet.metadata, packet.eventClasses(), packetEndTime, beginTime);
        }
        long count = header.widened(Role.DISCARDED_EVENTS, discarded);
        // The count runs from the session's start, which a later chunk or snapshot does not show.
        if (count - discarded > 0 && (hasHadPacket || number == 0)) {
            listener.lost(count - discarded, 0, file, endTime);
            listener.gap(packet.metadata, packet.eventClasses(), Math.max(packetEndTime, eventTime), endTime);
        }
        packetEndTime = endTime;
        hasHadPacket = true;
        packetBegin = header.stated(Role.TIMESTAMP, 0);
        sequenceNumber = Math.max(sequenceNumber, number);
        discarded = Math.max(discarded, count);
    }
}
