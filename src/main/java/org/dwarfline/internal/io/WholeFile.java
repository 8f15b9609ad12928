package org.dwarfline.internal.io;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.lang3.function.FailableConsumer;

/** Writes a file so that readers see the old one or all of the new one, whatever happens meanwhile. */
public final class WholeFile {

    private static final int MAX_LINKS = 40;

    private WholeFile() {}

    /** A device, a pipe or an open descriptor such as /dev/stdout is just written to. */
    public static void write(Path path, FailableConsumer<OutputStream, IOException> content) throws IOException {
        Path target = path.toAbsolutePath();
        for (int links = 0; links < MAX_LINKS && Files.isSymbolicLink(target) && !isDescriptor(target); links++) {
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        if (isDescriptor(target) || (Files.exists(target) && !Files.isRegularFile(target))) {
            try (OutputStream out = Files.newOutputStream(path, StandardOpenOption.APPEND)) {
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
        Thread cleanup = new Thread(() -> partial.toFile().delete());
        try {
            setHook(cleanup, true);
            try (FileOutputStream file = new FileOutputStream(partial.toFile())) {
                if (Files.exists(target)) {
                    Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(target));
                }
                OutputStream buffered = new BufferedOutputStream(file, 1 << 16);
                content.accept(buffered);
                buffered.flush();
                file.getFD().sync();
            }
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            setHook(cleanup, false);
            Files.deleteIfExists(partial);
        }
    }

    private static boolean isDescriptor(Path path) {
        return path.startsWith("/proc") || path.startsWith("/dev/fd");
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
