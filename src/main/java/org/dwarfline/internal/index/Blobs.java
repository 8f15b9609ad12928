package org.dwarfline.internal.index;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.commons.lang3.function.FailableBiFunction;
import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.internal.collect.SortedAddresses;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** The blobs of one kind, in the order of their keys, each read and decoded on first use. Safe for any threads. */
final class Blobs<T> {

    private static final int POINTER_SIZE = 16;

    private final FailableFunction<Container.Pointer, byte[], IOException> store;
    private final FailableBiFunction<byte[], Long, T, IOException> decoder;
    private final long[] keys;
    private final byte[] header;
    private final int pointers;
    private final AtomicReferenceArray<@Nullable T> decoded;

    /** Reads the list at the position of a reader over {@code header}. */
    Blobs(
            FailableFunction<Container.Pointer, byte[], IOException> store,
            byte[] header,
            ByteReader reader,
            FailableBiFunction<byte[], Long, T, IOException> decoder)
            throws FormatException {
        this.store = store;
        this.header = header;
        this.decoder = decoder;
        int count = Codec.count(reader);
        int firstKey = reader.position();
        reader.skip((long) count * (Long.BYTES + POINTER_SIZE));
        keys = new long[count];
        ByteBuffer.wrap(header, firstKey, count * Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .get(keys);
        pointers = firstKey + count * Long.BYTES;
        decoded = new AtomicReferenceArray<>(count);
    }

    int size() {
        return keys.length;
    }

    /** The blob with the last key that is not above this one. The first key is 0. */
    T floor(long key) throws IOException {
        return get(keys.length == 0 ? 0 : SortedAddresses.floor(keys, 0, keys.length, key));
    }

    T get(int number) throws IOException {
        if (number >= keys.length) {
            throw new FormatException("the index refers to a part that it does not have");
        }
        T known = decoded.get(number);
        return known != null ? known : load(number);
    }

    /** Checks every blob's checksum. */
    void verify() throws IOException {
        for (int number = 0; number < keys.length; number++) {
            read(number);
        }
    }

    private byte[] read(int number) throws IOException {
        ByteReader reader = Container.reader(header);
        reader.seek(pointers + (long) number * POINTER_SIZE);
        return store.apply(Container.Pointer.read(reader));
    }

    private T load(int number) throws IOException {
        T value = decoder.apply(read(number), keys[number]);
        decoded.set(number, value);
        return value;
    }
}
