package org.dwarfline.internal.io;

import java.io.IOException;

/** Where sections are kept, and what inflates them. */
public interface Memory {
    /** Zeroed storage. Native storage is followed by one more zero byte, which ends any string left open. */
    Storage allocate(long size) throws IOException;

    /** Has the system provide the pages now. It changes no byte, so another thread may be filling the storage. */
    default void populate(Storage storage) {}

    /** Lets the system have the storage's pages. What it holds is then unspecified. */
    default void discard(Storage storage) {}

    /** The start of a zlib stream, to inflate it in steps. */
    Inflation.RestartPoint zlib(ByteSource packed);

    /** Inflates a zlib stream that must fill {@code out} exactly, which comes from {@link #allocate}. */
    default void inflate(ByteSource packed, Storage out) throws IOException {
        InflatedSource.inflate(zlib(packed), out);
    }
}
