package org.dwarfline;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.dwarfline.bytes.ByteSource;
import org.dwarfline.bytes.FileIdentity;
import org.dwarfline.bytes.FileSource;
import org.dwarfline.shim.Shim;
import org.jspecify.annotations.Nullable;

/**
 * Opens binaries, and keeps them open. Any number of threads may use it.
 *
 * <pre>{@code
 * try (Symbolizer symbolizer = Symbolizer.create()) {
 *     for (Frame frame : symbolizer.open(Path.of("app")).resolve(0x1149).frames()) {
 *         System.out.println(frame.function() + " at " + frame.location());
 *     }
 * }
 * }</pre>
 */
public final class Symbolizer implements AutoCloseable {
    /** Settings for a {@link Symbolizer}. */
    public static final class Builder {
        private boolean pureJava;

        private Builder() {}

        /** Never uses the native library, and so gives no inlined frames, declaration lines or demangling. */
        public Builder pureJava() {
            pureJava = true;
            return this;
        }

        public Symbolizer build() {
            return new Symbolizer(this);
        }
    }

    /** The latest version of the file at one path. Its lock lets other files open meanwhile. */
    private static final class Slot {
        @Nullable
        FileIdentity identity;

        @Nullable
        Binary binary;
    }

    private final boolean pureJava;
    private final ConcurrentMap<Path, Slot> slots = new ConcurrentHashMap<>();
    /** Weak, so that an image or a replaced file is freed when its last user lets go of it. */
    private final Set<Binary> opened = Collections.newSetFromMap(new WeakHashMap<>());

    private volatile boolean closed;

    private Symbolizer(Builder builder) {
        pureJava = builder.pureJava;
    }

    public static Symbolizer create() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Why answers come from pure Java, in one line; empty if the native library is in use. */
    public Optional<String> nativeProblem() {
        return Optional.ofNullable(pureJava ? "pure Java was asked for" : Shim.problem());
    }

    /**
     * Opens a file, or returns the {@link Binary} already open on it if the file has not changed since.
     *
     * @throws IOException naming the file and the cause
     */
    public Binary open(Path path) throws IOException {
        requireOpen();
        try {
            FileIdentity identity = FileIdentity.of(path);
            Slot slot = slots.computeIfAbsent(path.toRealPath(), realPath -> new Slot());
            synchronized (slot) {
                Binary binary = slot.binary;
                if (binary == null || binary.isClosed() || !identity.equals(slot.identity)) {
                    try (FileSource source = new FileSource(path)) {
                        binary = track(new Binary(path.toString(), source, this));
                    }
                    slot.identity = identity;
                    slot.binary = binary;
                }
                return binary;
            }
        } catch (IOException e) {
            throw FileSource.failure(path, e);
        }
    }

    /**
     * Opens the image of a file, from the buffer's position to its limit. The buffer is not moved, and is not needed
     * after this returns.
     *
     * @param name what messages call it
     * @throws IOException naming the image and the cause
     */
    public Binary open(String name, ByteBuffer image) throws IOException {
        requireOpen();
        try {
            return track(new Binary(name, ByteSource.of(image), this));
        } catch (IOException e) {
            throw FileSource.failure(name, e);
        }
    }

    private Binary track(Binary binary) {
        synchronized (opened) {
            if (closed) {
                binary.close();
            }
            requireOpen();
            opened.add(binary);
        }
        return binary;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the symbolizer is closed");
        }
    }

    /** Closes every binary that it opened. */
    @Override
    public void close() {
        List<Binary> binaries;
        synchronized (opened) {
            closed = true;
            binaries = new ArrayList<>(opened);
            opened.clear();
        }
        slots.clear();
        binaries.forEach(Binary::close);
    }
}
