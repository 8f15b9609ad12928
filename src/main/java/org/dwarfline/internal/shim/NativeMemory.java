package org.dwarfline.internal.shim;

import com.sun.jna.Pointer;
import java.io.IOException;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.Inflation;
import org.dwarfline.internal.io.Memory;
import org.dwarfline.internal.io.Storage;

/** Memory that libdw can read, and libdeflate. */
final class NativeMemory implements Memory {
    @Override
    public Storage allocate(long size) throws IOException {
        long[] result = new long[1];
        if (Calls.dwarfline_allocate(size + 1, result) == Calls.ERROR) {
            throw new IOException(Calls.lastError());
        }
        long address = result[0];
        Pointer pointer = new Pointer(address);
        return Storage.of(size, address, pointer::getByteBuffer, () -> Calls.dwarfline_free(address, size + 1));
    }

    @Override
    public void populate(Storage storage) {
        Calls.dwarfline_populate(storage.address(), storage.size());
    }

    @Override
    public void discard(Storage storage) {
        Calls.dwarfline_discard(storage.address(), storage.size());
    }

    @Override
    public Inflation.RestartPoint zlib(ByteSource packed) {
        return NativeInflation.startOf(packed, false);
    }

    @Override
    public void inflate(ByteSource packed, Storage out) throws IOException {
        try (Storage in = allocate(packed.size())) {
            in.fillFrom(packed, 0);
            if (Calls.dwarfline_inflate(in.address(), in.size(), out.address(), out.size()) == Calls.ERROR) {
                throw new FormatException(Calls.lastError());
            }
        }
    }
}
