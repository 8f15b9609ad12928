package org.dwarfline.internal.shim;

import java.io.IOException;
import org.dwarfline.internal.io.LoadFailure;
import org.dwarfline.internal.io.Memory;
import org.jspecify.annotations.Nullable;

/** The native library, loaded once for the JVM on first use. */
public final class Shim {
    private static final @Nullable String PROBLEM = load();

    private Shim() {}

    /** Why the library cannot be used, in one line; null if it can. Nothing else here may be called if it cannot. */
    public static @Nullable String problem() {
        return PROBLEM;
    }

    public static Memory memory() {
        return new NativeMemory();
    }

    private static @Nullable String load() {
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
