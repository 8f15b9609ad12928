package org.dwarfline.internal.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Reads a file without mapping it, since truncating a mapped file kills the process. */
public final class FileSource implements ByteSource {
    /** The JDK stages a read into the heap through a native buffer of the same size, which it keeps. */
    private static final int MAX_HEAP_READ = 1 << 20;

    private final Path path;
    private final FileIdentity identity;
    private final Descriptor descriptor;
    private final AtomicInteger holders = new AtomicInteger(1);
    private final Closeable ownHold = newHold();

    public FileSource(Path path) throws IOException {
        this.path = path;
        identity = FileIdentity.of(path);
        descriptor = new Descriptor(RawPaths.recovered(path), identity);
    }

    /** A file, or a {@linkplain ZipMember member of an archive}. */
    public static ByteSource open(Path path) throws IOException {
        ZipMember member = ZipMember.at(path);
        return member == null ? new FileSource(path) : member.read();
    }

    /** The whole of a regular file, which may have at most so many bytes. */
    public static byte[] readAll(Path path, long limit) throws IOException {
        try (FileSource source = new FileSource(path)) {
            if (source.size() > limit) {
                throw new IOException("its " + source.size() + " bytes exceed the limit of " + limit);
            }
            ByteBuffer bytes = ByteBuffer.allocate((int) source.size());
            source.read(0, bytes);
            return bytes.array();
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    /** The failure as one line that names the file and the cause. */
    public static FileSystemException failure(Object file, IOException e) {
        String name = file.toString();
        // A pattern switch would cost every run that meets a missing file the time to link it.
        FileSystemException named = e instanceof NoSuchFileException
                ? new NoSuchFileException(name, null, "No such file or directory")
                : e instanceof AccessDeniedException
                        ? new AccessDeniedException(name, null, "Permission denied")
                        : new FileSystemException(
                                name,
                                null,
                                e instanceof FileSystemException system ? system.getReason() : e.getMessage());
        named.initCause(e);
        return named;
    }

    @Override
    public long size() {
        return identity.size;
    }

    @Override
    public void read(long position, ByteBuffer target) throws IOException {
        for (long at = position; target.hasRemaining(); ) {
            int wanted = target.isDirect() ? target.remaining() : Math.min(target.remaining(), MAX_HEAP_READ);
            int count = descriptor.read(at, target.slice(target.position(), wanted));
            if (count < 0) {
                throw changed();
            }
            target.position(target.position() + count);
            at += count;
        }
    }

    @Override
    public void requireUnchanged() throws IOException {
        identity.requireAt(path);
    }

    public static IOException changed() {
        return new IOException("the file changed while it was being read");
    }

    @Override
    public Closeable hold() {
        holders.incrementAndGet();
        return newHold();
    }

    private Closeable newHold() {
        AtomicBoolean isReleased = new AtomicBoolean();
        return () -> {
            if (!isReleased.getAndSet(true) && holders.decrementAndGet() == 0) {
                descriptor.close();
            }
        };
    }

    @Override
    public void close() throws IOException {
        ownHold.close();
    }
}
