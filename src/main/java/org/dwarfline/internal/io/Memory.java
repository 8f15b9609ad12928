package org.dwarfline.internal.io;

import java.io.IOException;

/** Where sections are kept, and what inflates them. */
public interface Memory {
    /** Zeroed storage. Native storage is followed by one more zero byte, which ends any string left open. */
    Storage allocate(long size) throws IOException;

    /** Has the system provide the pages now. It changes no byte, so another thread may be filling the storage. */
    default void populate(Storage storage) {}

    /** Inflates a zlib stream that must fill {@code out} exactly. Both come from {@link #allocate}. */
    void inflate(Storage in, Storage out) throws FormatException;
}
