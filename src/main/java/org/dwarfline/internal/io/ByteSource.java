package org.dwarfline.internal.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A file, or its image in memory. Any number of threads may read it. */
public interface ByteSource extends Closeable {
    long size();

    /** Fills the buffer from a position. The caller has checked that the bytes are inside. */
    void read(long position, ByteBuffer target) throws IOException;

    /** Fails if what was read so far may mix two versions of the file. */
    default void requireUnchanged() throws IOException {}

    /** Keeps it readable, though it is closed, until the result is closed too. Null if it is only lent. */
    default @Nullable Closeable hold() {
        return null;
    }

    @Override
    default void close() throws IOException {}

    /** The CRC-32 of all its bytes, which pass through the buffer. */
    default long crc(ByteBuffer buffer) throws IOException {
        CRC32 crc = new CRC32();
        for (long done = 0; done < size(); done += buffer.capacity()) {
            read(done, buffer.clear().limit((int) Math.min(buffer.capacity(), size() - done)));
            crc.update(buffer.flip());
        }
        return crc.getValue();
    }

    /** A part that the caller knows to be inside. Closing it does nothing. */
    default ByteSource slice(long offset, long size) {
        ByteSource whole = this;
        return new ByteSource() {
            @Override
            public long size() {
                return size;
            }

            @Override
            public void read(long position, ByteBuffer target) throws IOException {
                whole.read(offset + position, target);
            }

            @Override
            public void requireUnchanged() throws IOException {
                whole.requireUnchanged();
            }

            @Override
            public @Nullable Closeable hold() {
                return whole.hold();
            }
        };
    }

    /** The bytes from the buffer's position to its limit. The buffer itself is not moved. */
    static ByteSource of(ByteBuffer buffer) {
        ByteBuffer image = buffer.slice();
        return new ByteSource() {
            @Override
            public long size() {
                return image.capacity();
            }

            @Override
            public void read(long position, ByteBuffer target) {
                target.put(image.slice((int) position, target.remaining()));
            }
        };
    }
}
