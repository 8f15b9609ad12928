package org.dwarfline.internal.io;

import java.io.IOException;

/** The Java heap, and the JDK's zlib. */
public final class HeapMemory implements Memory {
    @Override
    public Storage allocate(long size) throws IOException {
        try {
            if (size <= Runtime.getRuntime().maxMemory()) {
                return Storage.onHeap(size);
            }
        } catch (OutOfMemoryError _) {
            // One large request failed, so the heap is no worse off than before.
        }
        throw new IOException("the Java heap has no room for a section of " + size + " bytes; raise -Xmx");
    }

    @Override
    public Inflation.RestartPoint zlib(ByteSource packed) {
        return () -> new JdkInflation(packed);
    }
}
