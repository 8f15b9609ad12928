package org.dwarfline.ctf;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.dwarfline.support.Unsigned;
import org.jspecify.annotations.Nullable;

/** The events of one stream, through all the files that rotation spread it over. */
final class DataStream {
    /** Breaks ties in time. */
    final int rank;

    private final Deque<StreamFile> files = new ArrayDeque<>();
    private final TraceListener listener;
    private @Nullable PacketReader reader;

    // What the latest packet stated.
    private boolean hasHadPacket;
    private boolean isFirstInFile;
    private long packetBegin;
    private long sequenceNumber;
    private long discarded;

    DataStream(int rank, TraceListener listener) {
        this.rank = rank;
        this.listener = listener;
    }

    void add(StreamFile file) {
        files.add(file);
    }

    /** Null at the end. A damaged packet costs the rest of itself, or of its file if its size is not known. */
    @Nullable
    Event next() {
        while (!files.isEmpty()) {
            if (reader == null) {
                reader = new PacketReader(files.getFirst(), packetBegin);
                isFirstInFile = true;
            }
            PacketReader current = reader;
            try {
                Event event = current.nextEvent();
                if (event != null) {
                    return event;
                }
                if (current.nextPacket()) {
                    account(current);
                } else {
                    files.remove();
                    reader = null;
                }
            } catch (IOException e) {
                current.skipPacket();
                listener.damaged(files.getFirst().path() + ": at offset " + current.offset() + ": " + e.getMessage());
            }
        }
        return null;
    }

    private void account(PacketReader packet) {
        Decoder stated = packet.decoder;
        // Snapshots of one session repeat the packets that they share.
        if (hasHadPacket
                && isFirstInFile
                && !Unsigned.less(packetBegin, stated.stated(Role.TIMESTAMP, 0))
                && !Unsigned.less(sequenceNumber, stated.stated(Role.SEQUENCE_NUMBER, 0))) {
            packet.skipPacket();
            return;
        }
        Path file = files.getFirst().path();
        long number = stated.widened(Role.SEQUENCE_NUMBER, sequenceNumber);
        if (hasHadPacket && number - sequenceNumber > 1) {
            listener.lost(number - sequenceNumber - 1, "packets", file, packet.time(stated.clock));
        }
        long count = stated.widened(Role.DISCARDED_EVENTS, discarded);
        if (count - discarded > 0) {
            listener.lost(
                    count - discarded, "events", file, packet.time(stated.widened(Role.PACKET_END, stated.clock)));
        }
        hasHadPacket = true;
        isFirstInFile = false;
        packetBegin = stated.stated(Role.TIMESTAMP, 0);
        sequenceNumber = number;
        discarded = count;
    }
}
