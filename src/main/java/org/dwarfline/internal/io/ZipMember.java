package org.dwarfline.internal.io;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.FailableRunnable;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** A file in a zip file, such as a JAR or an APK, whose path is {@code ARCHIVE!MEMBER} or {@code ARCHIVE!/MEMBER}. */
public record ZipMember(Path archive, String name) {
    /** Null unless the path leads into a file. A real file that has a "!" in its path comes first. */
    public static @Nullable ZipMember at(Path path) {
        String text = path.toString();
        for (int mark = text.indexOf('!');
                mark >= 0 && !Files.exists(RawPaths.recovered(path));
                mark = text.indexOf('!', mark + 1)) {
            Path archive = RawPaths.recovered(Path.of(text.substring(0, mark)));
            if (Files.isRegularFile(archive)) {
                return new ZipMember(archive, StringUtils.stripStart(text.substring(mark + 1), "/"));
            }
        }
        return null;
    }

    /** The names of an archive's members. */
    public static List<String> namesIn(Path archive) throws IOException {
        FileIdentity.of(archive);
        try (ZipFile zip = openZip(archive)) {
            return zip.stream().map(ZipEntry::getName).toList();
        } catch (IllegalArgumentException e) {
            throw damaged(e);
        }
    }

    /** Throws {@code InvalidPathException} if no path can hold its name. */
    public Path path() {
        return Path.of(archive + "!/" + name);
    }

    /** Its bytes, unpacked and checked. */
    ByteSource read() throws IOException {
        FileIdentity version = FileIdentity.of(archive);
        FailableRunnable<IOException> requireUnchanged = () -> {
            if (!version.equals(FileIdentity.of(archive))) {
                throw FileSource.changed();
            }
        };
        try (ZipFile zip = openZip(archive)) {
            ZipEntry entry = entryIn(zip);
            try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                ByteSource bytes =
                        new Unpacked(in, Math.min(version.size, entry.getCompressedSize()), requireUnchanged);
                if (in.getChecksum().getValue() != entry.getCrc()) {
                    requireUnchanged.run();
                    throw new FormatException("the member is damaged: its CRC is wrong");
                }
                return bytes;
            } catch (ZipException | EOFException e) {
                throw new FormatException("the member is damaged: " + e.getMessage());
            }
        } catch (IllegalArgumentException e) {
            throw damaged(e);
        }
    }

    /** Android's logs name a library without its folder, which will do if only one has that name. */
    private ZipEntry entryIn(ZipFile zip) throws IOException {
        ZipEntry exact = zip.getEntry(name);
        if (exact != null && !exact.isDirectory()) {
            return exact;
        }
        List<? extends ZipEntry> namesakes = name.isEmpty() || name.contains("/")
                ? List.of()
                : zip.stream()
                        .filter(entry -> entry.getName().endsWith("/" + name))
                        .limit(2)
                        .toList();
        if (namesakes.isEmpty()) {
            throw new NoSuchFileException(name);
        }
        if (namesakes.size() > 1) {
            throw new IOException("several members have that name; give its folder too, as in "
                    + Text.of(namesakes.getFirst().getName().getBytes(StandardCharsets.UTF_8)));
        }
        return namesakes.getFirst();
    }

    /** A name that is not marked as UTF-8 usually is, and one name that is not must not cost all the others. */
    private static ZipFile openZip(Path archive) throws IOException {
        try {
            return RawPaths.open(archive, file -> new ZipFile(file, StandardCharsets.UTF_8));
        } catch (ZipException _) {
            try {
                return RawPaths.open(archive, file -> new ZipFile(file, StandardCharsets.ISO_8859_1));
            } catch (ZipException e) {
                throw damaged(e);
            }
        }
    }

    private static FormatException damaged(Exception cause) {
        return new FormatException("not a sound zip file: " + cause.getMessage());
    }
}
