package org.dwarfline.internal.shim;

import java.io.IOException;
import java.util.function.UnaryOperator;
import org.dwarfline.internal.io.Memory;
import org.dwarfline.model.Text;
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

    public static UnaryOperator<Text> demangler() {
        return Demangler.INSTANCE;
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
            return "JNA is not available: " + e.getMessage();
        } catch (IOException | RuntimeException | LinkageError e) {
            return explain(e);
        }
    }

    /** JNA reports every place it looked, a line each. The first failure is the one that matters. */
    private static String explain(Throwable failure) {
        String message = failure.getMessage() != null ? failure.getMessage() : failure.toString();
        String[] lines = message.split("\n", 3);
        String cause = lines.length > 1 && lines[0].endsWith(":") ? lines[1] : lines[0];
        boolean lacksElfutils = cause.contains("libdw.so") || cause.contains("libelf.so");
        return lacksElfutils ? cause + "; install elfutils (libdw1 on Debian, elfutils-libs on Fedora)" : cause;
    }
}
