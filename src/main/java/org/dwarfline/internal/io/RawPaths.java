package org.dwarfline.internal.io;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.FailableFunction;

/** Paths from the names that a binary records, which are bytes and need not be text in any encoding. */
public final class RawPaths {
    /** What Java puts for bytes that it cannot decode. */
    private static final char REPLACEMENT = '\uFFFD';

    private RawPaths() {}

    /** Throws {@link InvalidPathException} if this system can have no such path. */
    public static Path of(byte[] name) {
        if (isAscii(name) || File.separatorChar != '/') {
            return Path.of(new String(name, StandardCharsets.UTF_8));
        }
        // A string would go through the locale's encoding, while a URI's escapes reach the file system as they are.
        StringBuilder uri = new StringBuilder("file:///");
        for (byte each : name) {
            if (each != '/') {
                uri.append('%').append(HexFormat.of().toHexDigits(each));
            } else if (uri.charAt(uri.length() - 1) != '/') {
                uri.append('/');
            }
        }
        Path path = Path.of(URI.create(uri.toString()));
        return name[0] == '/' ? path : path.subpath(0, path.getNameCount());
    }

    /**
     * The file that a path meant before it was decoded, as an argument, a log or the working directory is. Each name that
     * lost bytes stands for the one entry of its folder that decodes to it. Any other path is returned as it is.
     */
    public static Path recovered(Path path) {
        Path absolute = path.toAbsolutePath();
        if (absolute.toString().indexOf(REPLACEMENT) < 0) {
            return path;
        }
        Path found = Objects.requireNonNull(absolute.getRoot());
        for (Path name : absolute) {
            found = hasLostBytes(name) && !Files.exists(found.resolve(name))
                    ? soleEntry(found, name)
                    : found.resolve(name);
        }
        return found;
    }

    /**
     * Opens a path with a class of {@code java.io}, which takes only names that are text. Any other file is reached
     * through a temporary link.
     */
    public static <T> T open(Path path, FailableFunction<File, T, IOException> opener) throws IOException {
        Path real = recovered(path);
        if (real.toString().indexOf(REPLACEMENT) < 0) {
            return opener.apply(real.toFile());
        }
        Path folder = Files.createTempDirectory("dwarfline");
        Path link = folder.resolve("link");
        try {
            return opener.apply(Files.createSymbolicLink(link, real).toFile());
        } catch (FileNotFoundException e) {
            throw new FileNotFoundException(String.valueOf(e.getMessage()).replace(link.toString(), path.toString()));
        } finally {
            Files.deleteIfExists(link);
            Files.delete(folder);
        }
    }

    /** A name that still has its bytes shows the replacement too, but is not equal to what it shows. */
    private static boolean hasLostBytes(Path name) {
        try {
            return name.toString().indexOf(REPLACEMENT) >= 0 && name.equals(Path.of(name.toString()));
        } catch (InvalidPathException _) {
            return false;
        }
    }

    private static Path soleEntry(Path folder, Path name) {
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> matches = entries.filter(
                            entry -> String.valueOf(entry.getFileName()).equals(name.toString()))
                    .toList();
            return matches.size() == 1 ? matches.getFirst() : folder.resolve(name);
        } catch (IOException | UncheckedIOException _) {
            return folder.resolve(name);
        }
    }

    /** A path within a folder, even if it is absolute. */
    public static Path under(Path folder, Path path) {
        return path.getNameCount() == 0
                ? folder
                : folder.resolve(path.isAbsolute() ? path.subpath(0, path.getNameCount()) : path);
    }

    private static boolean isAscii(byte[] name) {
        for (byte each : name) {
            if (each < 0) {
                return false;
            }
        }
        return true;
    }
}
