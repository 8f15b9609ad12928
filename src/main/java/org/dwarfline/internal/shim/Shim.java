package org.dwarfline.internal.shim;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.dwarfline.internal.io.LoadFailure;
import org.dwarfline.internal.io.Memory;
import org.jspecify.annotations.Nullable;

/** The native library, loaded once for the JVM on first use. */
public final class Shim {
    /** Unpacking and loading JNA's library and ours take about five at once. */
    private static final int DESCRIPTORS_TO_LOAD = 8;

    private static volatile boolean isTried;

    private static final class Loaded {
        static final @Nullable String PROBLEM = load();
    }

    private Shim() {}

    /** Why the library cannot be used, in one line; null if it can. Nothing else here may be called if it cannot. */
    public static @Nullable String problem() {
        try {
            requireDescriptors();
        } catch (IOException e) {
            return e.getMessage();
        }
        return Loaded.PROBLEM;
    }

    /** Refuses while the library is still to be loaded and descriptors are short, since JNA can be tried only once in a JVM. */
    public static void requireDescriptors() throws IOException {
        if (!isTried) {
            openAtOnce(new File("/dev/null"), DESCRIPTORS_TO_LOAD);
        }
    }

    private static void openAtOnce(File file, int count) throws IOException {
        if (count > 0 && file.canRead()) {
            try (var _ = new FileInputStream(file)) {
                openAtOnce(file, count - 1);
            } catch (FileNotFoundException e) {
                throw new IOException("Too many open files to load the native library", e);
            }
        }
    }

    public static Memory memory() {
        return new NativeMemory();
    }

    private static @Nullable String load() {
        isTried = true;
        String choice = System.getenv("DWARFLINE_NATIVE");
        if ("off".equalsIgnoreCase(choice)) {
            return "DWARFLINE_NATIVE is off";
        }
        try {
            Loader.load(choice == null || choice.isEmpty() ? System.getProperty("dwarfline.library") : choice);
            return null;
        } catch (NoClassDefFoundError e) {
            return "JNA is not available: " + LoadFailure.explain(e);
        } catch (IOException | RuntimeException | LinkageError e) {
            return LoadFailure.explain(e);
        }
    }
}
