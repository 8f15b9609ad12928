package org.dwarfline.internal.io;

/** Says in one line why a native library did not load, and what cures it. */
public final class LoadFailure {
    private LoadFailure() {}

    public static String explain(Throwable failure) {
        if (failure instanceof LinkageError && failure.getCause() != null) {
            return explain(failure.getCause());
        }
        // JNA reports every place it looked, a line each. The first failure is the one that matters.
        String[] lines = (failure.getMessage() != null ? failure.getMessage() : failure.toString()).split("\n", 3);
        String cause = lines.length > 1 && lines[0].endsWith(":") ? lines[1] : lines[0];
        if (cause.contains("Illegal native access")) {
            return "native access is denied; start Java with --enable-native-access="
                    + (cause.contains("unnamed module") ? "ALL-UNNAMED" : "com.sun.jna,com.github.luben.zstd_jni");
        }
        if (cause.contains("failed to map segment")) {
            return cause + ", as when its folder forbids execution (noexec); to unpack libraries elsewhere, start"
                    + " Java with -Djna.tmpdir=FOLDER -DZstdTempFolder=FOLDER";
        }
        boolean lacksElfutils = cause.contains("libdw.so") || cause.contains("libelf.so");
        return lacksElfutils ? cause + "; install elfutils (libdw1 on Debian, elfutils-libs on Fedora)" : cause;
    }
}
