package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;

/**
 * A file of packets, and what its first packet says of its place in the trace.
 *
 * @param streamId {@link #ALONE} if the file is a stream by itself
 * @param begin in cycles
 */
record StreamFile(TraceFolder trace, Path path, long size, long streamClassId, long streamId, long begin) {
    static final long ALONE = -1;

    /** Files of one stream come together, earliest first. Events of one time come in this order, as in babeltrace. */
    static final Comparator<StreamFile> ORDER = Comparator.comparing((StreamFile file) -> file.trace().identity)
            .thenComparingLong(StreamFile::streamClassId)
            .thenComparingLong(StreamFile::streamId)
            .thenComparingLong(file -> file.streamId() == ALONE ? 0 : file.begin())
            .thenComparing(StreamFile::path);

    static StreamFile of(TraceFolder trace, Path path, long size) throws IOException {
        StreamFile alone = new StreamFile(trace, path, size, 0, ALONE, 0);
        PacketReader reader = new PacketReader(alone, 0);
        try {
            reader.nextPacket();
        } catch (IOException _) {
            // It fails again when its turn comes, and is reported then.
            return alone;
        }
        Decoder first = reader.decoder;
        long streamId = first.has(Role.TIMESTAMP) ? first.stated(Role.STREAM_ID, ALONE) : ALONE;
        return new StreamFile(trace, path, size, first.stated(Role.STREAM_CLASS_ID, 0), streamId, first.clock);
    }

    boolean continues(StreamFile earlier) {
        return streamId != ALONE
                && streamId == earlier.streamId
                && streamClassId == earlier.streamClassId
                && trace.identity.equals(earlier.trace.identity);
    }
}
