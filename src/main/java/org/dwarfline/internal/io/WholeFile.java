package org.dwarfline.internal.io;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.lang3.function.FailableConsumer;

/** Writes a file so that readers see the old one or all of the new one, whatever happens meanwhile. */
public final class WholeFile {

    private static final int MAX_LINKS = 40;

    private WholeFile() {}

    /** A device, a pipe or an open descriptor such as /dev/stdout is just written to. */
    public static void write(Path path, FailableConsumer<OutputStream, IOException> content) throws IOException {
        Path target = target(RawPaths.recovered(path));
        if (isStream(target)) {
            try (OutputStream out = NamedOutput.appendingTo(path, path)) {
                content.accept(out);
            }
            return;
        }

        Path partial = target.resolveSibling(
                ".dwarfline-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        try {
            Files.createFile(partial);
        } catch (IOException e) {
            throw FileSource.failure(path, e);
        }
        Thread cleanup = new Thread(() -> deleteQuietly(partial));
        try {
            setHook(cleanup, true);
            try (NamedOutput file = NamedOutput.appendingTo(partial, path)) {
                if (Files.exists(target)) {
                    Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(target));
                }
                OutputStream buffered = new BufferedOutputStream(file, 1 << 16);
                content.accept(buffered);
                buffered.flush();
                file.sync();
            }
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            setHook(cleanup, false);
            Files.deleteIfExists(partial);
        }
    }

    /** Whether writing would add to what the path has, where it would otherwise take its place. */
    public static boolean isAppendedTo(Path path) throws IOException {
        return isStream(target(RawPaths.recovered(path)));
    }

    private static Path target(Path path) throws IOException {
        Path target = path.toAbsolutePath();
        for (int links = 0; links < MAX_LINKS && Files.isSymbolicLink(target) && !isDescriptor(target); links++) {
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        return target;
    }

    private static boolean isStream(Path target) {
        return isDescriptor(target) || (Files.exists(target) && !Files.isRegularFile(target));
    }

    /** Other paths under /proc, such as those through a process's root, lead to ordinary files. */
    private static boolean isDescriptor(Path path) {
        try {
            Path folder = path.resolveSibling(".").toRealPath();
            return folder.startsWith("/proc") && folder.endsWith("fd");
        } catch (IOException _) {
            return false;
        }
    }

    private static void deleteQuietly(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException _) {
            // The JVM is shutting down, and nobody is left to tell.
        }
    }

    private static void setHook(Thread hook, boolean isWanted) {
        try {
            if (isWanted) {
                Runtime.getRuntime().addShutdownHook(hook);
            } else {
                Runtime.getRuntime().removeShutdownHook(hook);
            }
        } catch (IllegalStateException e) {
            // The JVM is already shutting down.
        }
    }
}
