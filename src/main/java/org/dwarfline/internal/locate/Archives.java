package org.dwarfline.internal.locate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.internal.io.FileIdentity;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.io.RawPaths;
import org.dwarfline.internal.io.ZipMember;
import org.dwarfline.internal.text.FileNames;
import org.jspecify.annotations.Nullable;

/** The libraries that JARs, APKs and other zip files offer to the module search. */
public final class Archives {
    private static final Set<String> SUFFIXES = Set.of("jar", "apk", "aar", "aab", "war", "whl", "zip");
    private static final String LIBRARY = ".*\\.(so(\\.[\\d.]+)?|dylib|jnilib|dll|debug|dbg)";
    /** A search reads every library of an archive once, to learn its build id. */
    private static final int MAX_LIBRARIES = 1024;

    private static final int MAX_REMEMBERED = 4096;

    /** {@code buildId} is empty if it has none or cannot be read. */
    private record Library(String name, Lazy<String> buildId) {}

    /** Every module's search comes to the same archives, and a class path has hundreds. */
    private static final Map<List<Object>, List<Library>> LISTINGS = new ConcurrentHashMap<>();

    private Archives() {}

    /** Whether it is a file that is named as a zip file is. */
    public static boolean isArchive(Path file) {
        return hasSuffix(file.toString()) && Files.isRegularFile(RawPaths.recovered(file));
    }

    private static boolean hasSuffix(String name) {
        int dot = name.lastIndexOf('.');
        return dot >= 0 && SUFFIXES.contains(name.substring(dot + 1).toLowerCase(Locale.ROOT));
    }

    public static void requireReadable(Path archive) throws IOException {
        try {
            ZipMember.namesIn(archive);
        } catch (IOException e) {
            throw FileSource.failure(archive, e);
        }
    }

    /** The archives that are among the directories, or at the top of one. */
    static List<Path> in(List<Path> directories) {
        return directories.stream()
                .flatMap(directory -> Stream.concat(Stream.of(directory), SearchPaths.list(directory, "*").stream()))
                .filter(Archives::isArchive)
                .toList();
    }

    /** What stands for an archive as a folder; any other path as it is. */
    static Path asFolder(Path directory) {
        return isArchive(directory) ? directory.resolveSibling(directory.getFileName() + "!") : directory;
    }

    /**
     * The libraries that may be a module. With a build id their names do not matter, since a JVM loads such a library
     * from a copy that has a name of its own.
     */
    static List<Path> offers(Path archive, String name, @Nullable String buildId) {
        List<Path> offers = new ArrayList<>();
        for (Library library : librariesIn(archive)) {
            try {
                Path path = new ZipMember(archive, library.name()).path();
                if (buildId == null
                        ? goesBy(path, name)
                        : buildId.equals(library.buildId().get())) {
                    offers.add(path);
                }
            } catch (InvalidPathException _) {
                // It could not be opened by that name.
            }
        }
        return offers;
    }

    /** A path's last name, without the archive that it may be in. */
    static String nameOf(Path path) {
        String name = FileNames.baseName(path.toString());
        int mark = name.lastIndexOf('!');
        return mark >= 0 && hasSuffix(name.substring(0, mark)) ? name.substring(mark + 1) : name;
    }

    /** The archive that a module's path names or leads into; null if there is none. */
    static @Nullable Path holding(Path module) {
        ZipMember member = ZipMember.at(module);
        return member != null ? member.archive() : isArchive(module) ? module : null;
    }

    /**
     * Whether a member has a module's name, or the module is named as a temporary copy of it would be: with the digits
     * of {@code createTempFile} before the suffix, or with a prefix that ends in a UUID.
     */
    static boolean goesBy(Path member, String module) {
        String name = nameOf(member);
        int dot = Math.max(0, name.lastIndexOf('.'));
        String copy = Pattern.quote(name.substring(0, dot)) + "[-_.]?\\d{9,}" + Pattern.quote(name.substring(dot))
                + "|.*-\\p{XDigit}{12}-" + Pattern.quote(name);
        return SearchPaths.namesFor(module).contains(name) || module.matches(copy);
    }

    private static List<Library> librariesIn(Path archive) {
        try {
            List<Object> version = List.of(archive, FileIdentity.of(archive));
            List<Library> known = LISTINGS.get(version);
            if (known == null) {
                known = ZipMember.namesIn(archive).stream()
                        .filter(Pattern.compile(LIBRARY).asMatchPredicate())
                        .limit(MAX_LIBRARIES)
                        .map(name -> new Library(name, new Lazy<>(() -> buildIdOf(new ZipMember(archive, name)))))
                        .toList();
                if (LISTINGS.size() >= MAX_REMEMBERED) {
                    LISTINGS.clear();
                }
                LISTINGS.put(version, known);
            }
            return known;
        } catch (IOException _) {
            return List.of();
        }
    }

    private static String buildIdOf(ZipMember member) {
        try {
            return new SearchLog(null).open(member.path(), (file, _) -> Objects.toString(file.buildId(), ""));
        } catch (IOException _) {
            return "";
        }
    }
}
