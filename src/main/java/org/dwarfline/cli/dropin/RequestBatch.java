package org.dwarfline.cli.dropin;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.Binary;
import org.dwarfline.internal.collect.AddressOrder;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.io.Output;

/** Requests that are answered in the order of their addresses, and written in the order that they came in. */
final class RequestBatch<R extends Protocol.Request> {
    private static final int WRITE_SIZE = 1 << 16;
    /** For each request: its slice, and where its answer starts and ends in that slice's buffer. */
    private static final int PLACE = 3;

    private final Protocol<R> protocol;
    private final List<R> requests = new ArrayList<>();
    private final LongList keys = new LongList();
    private final List<Output> buffers = new ArrayList<>();
    private final Output gathered = new Output();
    private int sliceCount;
    private int[] places = new int[0];

    RequestBatch(Protocol<R> protocol) {
        this.protocol = protocol;
    }

    void add(R request) {
        requests.add(request);
        Binary binary = request.binary();
        // The high bits keep the requests of one binary together.
        keys.add(binary == null ? 0 : request.address() ^ ((long) binary.hashCode() << 48));
    }

    int size() {
        return requests.size();
    }

    /** Answers on several threads, or on this one. */
    void answer(boolean inParallel) {
        AddressOrder order = new AddressOrder(keys);
        sliceCount = inParallel ? order.sliceCount() : 1;
        while (buffers.size() < sliceCount) {
            buffers.add(new Output());
        }
        if (places.length < PLACE * size()) {
            places = new int[PLACE * size()];
        }
        Parallel.forEach(
                sliceCount, slice -> answerSlice(order, slice, inParallel ? order.sliceStart(slice + 1) : size()));
    }

    private void answerSlice(AddressOrder order, int slice, int end) {
        Output buffer = buffers.get(slice);
        buffer.clear();
        for (int rank = order.sliceStart(slice); rank < end; rank++) {
            int index = order.indexAt(rank);
            places[PLACE * index] = slice;
            places[PLACE * index + 1] = buffer.size();
            protocol.answer(requests.get(index), buffer);
            places[PLACE * index + 2] = buffer.size();
        }
    }

    /** The bytes in the answers. */
    long answerSize() {
        long size = 0;
        for (int slice = 0; slice < sliceCount; slice++) {
            size += buffers.get(slice).size();
        }
        return size;
    }

    /** Writes the answers, if there are any, and empties the batch for another use. */
    void drainTo(OutputStream out) throws IOException {
        Output[] slices = buffers.toArray(new Output[0]);
        int end = PLACE * size();
        for (int at = 0; at < end; at += PLACE) {
            gathered.append(slices[places[at]], places[at + 1], places[at + 2]);
            if (gathered.size() >= WRITE_SIZE || at + PLACE == end) {
                gathered.drainTo(out);
            }
        }
        requests.clear();
        keys.truncate(0);
    }
}
