package org.dwarfline.internal.io;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;

/** A file that is being written, whose failures name it. */
public final class NamedOutput extends FileOutputStream {
    private final Object name;

    public NamedOutput(FileDescriptor descriptor, String name) {
        super(descriptor);
        this.name = name;
    }

    private NamedOutput(File file, Object name) throws IOException {
        super(file, true);
        this.name = name;
    }

    /** Appends to a file, which messages call by another name. */
    static NamedOutput appendingTo(Path file, Object name) throws IOException {
        return RawPaths.open(file, reachable -> new NamedOutput(reachable, name));
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b});
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            super.write(bytes, offset, length);
        } catch (IOException e) {
            throw FileSource.failure(name, e);
        }
    }

    /** Some file systems find the disk full only now. */
    public void sync() throws IOException {
        try {
            getFD().sync();
        } catch (IOException e) {
            throw FileSource.failure(name, e);
        }
    }
}
