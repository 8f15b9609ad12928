package org.dwarfline.internal.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One pass over a compressed stream, for one thread at a time. After a failure it can only be closed. */
public interface Inflation extends AutoCloseable {
    /** The size of its buffers, which stay in the processor's cache. */
    int BUFFER_SIZE = 1 << 17;

    /** A place in a stream that any number of passes can start from, on any thread. */
    interface RestartPoint extends AutoCloseable {
        Inflation resume() throws IOException;

        /** In bytes. */
        default long footprint() {
            return 0;
        }

        @Override
        default void close() {}
    }

    /** The next bytes, valid until more are given. There are none once the stream has ended and proved sound. */
    ByteBuffer next() throws IOException;

    /** The place after the bytes given so far; null if no pass can start there. */
    @Nullable
    RestartPoint mark() throws IOException;

    @Override
    void close();

    /** Fills as much of the buffer as the stream has left from a position, and returns it ready to be read. */
    static ByteBuffer input(ByteSource packed, long position, ByteBuffer buffer) throws IOException {
        packed.read(position, buffer.clear().limit((int) Math.min(buffer.capacity(), packed.size() - position)));
        return buffer.flip();
    }
}
