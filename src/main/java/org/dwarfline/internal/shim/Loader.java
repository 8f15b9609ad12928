package org.dwarfline.internal.shim;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the library and loads it. Apart from {@link Shim} so that JNA itself may be missing. */
final class Loader {
    private static final String FILE_NAME = "libdwarfline.so";
    private static final int RTLD_LAZY_LOCAL = 1;

    private static volatile @Nullable NativeLibrary library;

    private Loader() {}

    static NativeLibrary library() {
        return Objects.requireNonNull(library);
    }

    /** Loads the given file, or else the one in the jar. */
    static void load(@Nullable String path) throws IOException {
        if (Native.POINTER_SIZE != Long.BYTES) {
            throw new IOException("the native library needs a 64-bit JVM");
        }
        if (path != null) {
            bind(new File(path).getAbsoluteFile());
            return;
        }
        Path copy = unpack();
        try {
            bind(copy.toFile());
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    private static Path unpack() throws IOException {
        try (InputStream bundled = Loader.class.getResourceAsStream(Platform.RESOURCE_PREFIX + "/" + FILE_NAME)) {
            if (bundled == null) {
                throw new IOException("this jar has no native library for " + Platform.RESOURCE_PREFIX
                        + "; build one and name it in DWARFLINE_NATIVE");
            }
            // Hosts whose temporary folder forbids execution already give JNA another.
            String folder = System.getProperty("jna.tmpdir", System.getProperty("java.io.tmpdir"));
            Path copy = Files.createTempFile(Path.of(folder), "dwarfline", ".so");
            try (OutputStream out = Files.newOutputStream(copy)) {
                bundled.transferTo(out);
            } catch (IOException e) {
                Files.deleteIfExists(copy);
                throw e;
            }
            return copy;
        }
    }

    private static void bind(File file) throws IOException {
        if (!file.isFile()) {
            throw new IOException(file + " does not exist");
        }
        // JNA's default is RTLD_GLOBAL, which would offer libdw's symbols to the rest of the process.
        library = NativeLibrary.getInstance(file.getPath(), Map.of("open-flags", RTLD_LAZY_LOCAL));
        int version = library.getFunction("dwarfline_abi_version").invokeInt(new Object[0]);
        if (version != Calls.ABI_VERSION) {
            throw new IOException(file + " has ABI version " + version + ", and this jar needs " + Calls.ABI_VERSION);
        }
    }
}
