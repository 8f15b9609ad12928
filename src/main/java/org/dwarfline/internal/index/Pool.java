package org.dwarfline.internal.index;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteWriter;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** Numbered records that many blocks share, stored in pages, each record decoded on first use. Safe for any threads. */
final class Pool<T> {

    private static final int PAGE = 128;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Page<T>(byte[] bytes, AtomicReferenceArray<@Nullable T> records) {}

    final Blobs<Page<T>> pages;
    private final FailableFunction<ByteReader, T, IOException> decoder;

    Pool(
            FailableFunction<Container.Pointer, byte[], IOException> store,
            byte[] header,
            ByteReader reader,
            FailableFunction<ByteReader, T, IOException> decoder)
            throws FormatException {
        pages = new Blobs<>(store, header, reader, (blob, _) -> new Page<>(blob, new AtomicReferenceArray<>(PAGE)));
        this.decoder = decoder;
    }

    /** A page starts with the offset of each of its records. */
    static <T> List<byte[]> paginate(List<T> values, BiConsumer<ByteWriter, T> encoder) {
        List<byte[]> pages = new ArrayList<>();
        for (int first = 0; first < values.size(); first += PAGE) {
            List<T> part = values.subList(first, Math.min(values.size(), first + PAGE));
            ByteWriter page = new ByteWriter();
            ByteWriter records = new ByteWriter();
            for (T value : part) {
                page.unsigned((long) Integer.BYTES * part.size() + records.size(), Integer.BYTES);
                encoder.accept(records, value);
            }
            pages.add(page.bytes(records.toArray()).toArray());
        }
        return pages;
    }

    T get(long number) throws IOException {
        Page<T> page = pages.get((int) Math.min(Integer.MAX_VALUE, (number & Long.MAX_VALUE) / PAGE));
        int index = (int) number & (PAGE - 1);
        T record = page.records.get(index);
        if (record == null) {
            ByteReader reader = Container.reader(page.bytes);
            reader.seek((long) Integer.BYTES * index);
            reader.seek(reader.u32());
            record = decoder.apply(reader);
            page.records.set(index, record);
        }
        return record;
    }
}
