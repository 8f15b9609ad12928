package org.dwarfline.internal.locate;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.internal.io.RawPaths;
import org.jspecify.annotations.Nullable;

/**
 * Where debug files may be, in the order to try them. Every candidate is verified, so an extra one costs only time.
 *
 * @param givenDirectories searched before the system's
 * @param sysroot where the file system that the binaries ran in is mounted
 * @param dwp a package of split units, tried before all others
 */
public record SearchPaths(
        List<Path> givenDirectories,
        @Nullable Path sysroot,
        @Nullable Path dwp,
        @Nullable Debuginfod debuginfod) {
    private static final Path SYSTEM_DIRECTORY = Path.of("/usr/lib/debug");
    private static final String LIBRARY_PATH =
            ":/usr/lib/x86_64-linux-gnu:/usr/lib/aarch64-linux-gnu:/usr/lib64:/usr/lib";
    private static final String DSYM_CONTENTS = "Contents/Resources/DWARF";
    /** How far above a binary its build folder or application bundle may be. */
    private static final int LEVELS_UP = 4;

    /** The directories of {@code DWARFLINE_DEBUG_DIRS}. */
    public static List<Path> directoriesIn(Map<String, String> environment) {
        return Stream.of(StringUtils.split(environment.getOrDefault("DWARFLINE_DEBUG_DIRS", ""), ':'))
                .map(Path::of)
                .toList();
    }

    public SearchPaths withSysroot(Path root) {
        return new SearchPaths(givenDirectories, root, dwp, debuginfod);
    }

    /** The names that a module's file, its debug file and its index go by. */
    static List<String> namesFor(String module) {
        return List.of(module, module + ".debug", module + ".dbg", module + ".dwarfline");
    }

    /**
     * The files that have a module's path or name in the given directories. A bare name may be that of a command or a
     * library of the system too, which only a build id can confirm.
     */
    List<Path> namesakes(Path module, boolean hasBuildId) {
        Set<Path> paths = new LinkedHashSet<>();
        givenDirectories.forEach(directory -> paths.add(under(directory, module)));
        paths.addAll(flatInGivenDirectories(module));
        if (hasBuildId && module.getParent() == null) {
            for (String folder : StringUtils.split(commandPath() + LIBRARY_PATH, ':')) {
                paths.add(inSysroot(Path.of(folder).resolve(module)));
            }
        }
        return paths.stream().filter(Files::isRegularFile).toList();
    }

    /** The folders that commands are run from. A sysroot's own PATH is not known, so the usual ones are added. */
    public static String commandPath() {
        return System.getenv().getOrDefault("PATH", "")
                + ":/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
    }

    /** Those files at the top of the given directories that go by a module's name. */
    List<Path> flatInGivenDirectories(Path module) {
        List<Path> paths = new ArrayList<>();
        for (Path directory : givenDirectories) {
            namesFor(nameOf(module)).forEach(name -> paths.add(directory.resolve(name)));
        }
        paths.removeIf(path -> !Files.isRegularFile(path));
        return paths;
    }

    /** The file that a process saw at this path. */
    public Path inSysroot(Path path) {
        return sysroot == null || !path.isAbsolute() ? path : Sysroot.resolve(sysroot, path);
    }

    private List<Path> directories() {
        List<Path> directories = givenFolders();
        addInBothRoots(directories, SYSTEM_DIRECTORY);
        return directories;
    }

    /** The given directories, of which an archive counts as a folder of its members. */
    private List<Path> givenFolders() {
        List<Path> folders = new ArrayList<>();
        for (Path directory : givenDirectories) {
            folders.add(Archives.asFolder(directory));
        }
        return folders;
    }

    private void addInBothRoots(Collection<Path> paths, Path path) {
        if (sysroot != null && path.isAbsolute()) {
            paths.add(under(sysroot, path));
        }
        paths.add(path);
    }

    private static Path under(Path directory, Path path) {
        return RawPaths.under(directory, path);
    }

    Set<Path> forBuildId(@Nullable String id) {
        return id == null ? Set.of() : inBuildIdTrees(id, ".debug");
    }

    public Set<Path> inBuildIdTrees(String id, String suffix) {
        Set<Path> paths = new LinkedHashSet<>();
        for (Path directory : directories()) {
            paths.add(followedInSysroot(inBuildIdTree(directory, id, suffix)));
        }
        return paths;
    }

    private Path followedInSysroot(Path path) {
        return sysroot != null && path.startsWith(sysroot) && Files.isSymbolicLink(path)
                ? Sysroot.resolve(sysroot, sysroot.relativize(path))
                : path;
    }

    public static Path inBuildIdTree(Path directory, String id, String suffix) {
        return directory.resolve(".build-id/" + id.substring(0, 2) + "/" + id.substring(2) + suffix);
    }

    /** GDB's order, then the top of each given directory. */
    Set<Path> forDebugLink(@Nullable Path binary, String name) {
        Set<Path> paths = new LinkedHashSet<>();
        for (Path folder : foldersOf(binary)) {
            paths.add(under(folder, Path.of(name)));
            paths.add(under(folder.resolve(".debug"), Path.of(name)));
            Path root = sysroot == null ? null : real(sysroot);
            for (Path directory : directories()) {
                paths.add(under(under(directory, folder), Path.of(name)));
                if (root != null && folder.startsWith(root)) {
                    paths.add(under(under(directory, root.relativize(folder)), Path.of(name)));
                }
            }
        }
        for (Path directory : givenFolders()) {
            paths.add(under(directory, Path.of(name)));
        }
        return paths;
    }

    /** dwz records a path that is absolute, or relative to the file that it changed. */
    Set<Path> forSupplement(@Nullable Path debugFile, String name, String id) {
        Path recorded = Path.of(name);
        Set<Path> paths = forBuildId(id);
        if (recorded.isAbsolute()) {
            addInBothRoots(paths, recorded);
        }
        int dwzFolder = name.indexOf(".dwz/");
        for (Path folder : foldersOf(debugFile)) {
            paths.add(folder.resolve(recorded.isAbsolute() ? nameOf(recorded) : name));
        }
        for (Path directory : directories()) {
            paths.add(directory.resolve(dwzFolder < 0 ? nameOf(recorded) : name.substring(dwzFolder)));
        }
        return paths;
    }

    Set<Path> forPackage(List<Path> files) {
        Set<Path> paths = new LinkedHashSet<>();
        if (dwp != null) {
            paths.add(dwp);
        }
        for (Path file : files) {
            for (Path path : List.of(file.toAbsolutePath(), real(file))) {
                String name = nameOf(path);
                paths.add(path.resolveSibling(name + ".dwp"));
                if (name.endsWith(".debug")) {
                    paths.add(path.resolveSibling(name.substring(0, name.lastIndexOf('.')) + ".dwp"));
                }
                for (Path directory : directories()) {
                    paths.add(directory.resolve(name + ".dwp"));
                }
            }
        }
        return paths;
    }

    /** For a unit that is not where the compiler wrote it: ever more of that path's end, near the binary. */
    Set<Path> forMovedSplitUnit(List<Path> files, Path recorded) {
        Set<Path> paths = new LinkedHashSet<>();
        addInBothRoots(paths, recorded);
        Set<Path> bases = new LinkedHashSet<>();
        for (Path file : files) {
            for (Path folder : foldersOf(file)) {
                bases.addAll(withParents(folder));
            }
        }
        bases.addAll(givenFolders());
        int names = recorded.getNameCount();
        for (Path base : bases) {
            for (int first = names - 1; first >= 0; first--) {
                paths.add(base.resolve(recorded.subpath(first, names)));
            }
        }
        paths.remove(recorded);
        return paths;
    }

    /** The dSYM of the binary's name, then those of the bundles around it, then all that lie nearby. */
    Set<Path> forDsym(@Nullable Path binary) {
        Set<Path> paths = new LinkedHashSet<>();
        List<Path> nearby = new ArrayList<>(foldersOf(binary));
        if (binary != null) {
            for (Path bundle : withParents(real(binary))) {
                Path file = Path.of(bundle + ".dSYM", DSYM_CONTENTS, nameOf(real(binary)));
                if (paths.isEmpty() || Files.exists(file)) {
                    paths.add(file);
                }
            }
        }
        nearby.addAll(givenDirectories);
        for (Path folder : nearby) {
            paths.addAll(filesOfDsym(folder));
            for (Path bundle : list(folder, "*.dSYM")) {
                paths.addAll(filesOfDsym(bundle));
            }
        }
        return paths;
    }

    /** The debug files in a dSYM bundle; none if it is not one. */
    public static List<Path> filesOfDsym(Path bundle) {
        return nameOf(bundle).endsWith(".dSYM") ? list(bundle.resolve(DSYM_CONTENTS), "*") : List.of();
    }

    static List<Path> list(Path folder, String pattern) {
        List<Path> paths = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, pattern)) {
            entries.forEach(paths::add);
        } catch (IOException | DirectoryIteratorException e) {
            // A folder that cannot be listed offers no candidates.
        }
        paths.sort(null);
        return paths;
    }

    private static List<Path> withParents(Path path) {
        return Stream.iterate(path, Objects::nonNull, Path::getParent)
                .limit(LEVELS_UP + 1)
                .toList();
    }

    /** The folder that a file really is in, and the one that it was named through. */
    private static Set<Path> foldersOf(@Nullable Path file) {
        Set<Path> folders = new LinkedHashSet<>();
        for (Path path : file == null ? List.<Path>of() : List.of(real(file), file.toAbsolutePath())) {
            if (path.getParent() instanceof Path folder) {
                folders.add(folder.normalize());
            }
        }
        return folders;
    }

    static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            return path.toAbsolutePath();
        }
    }

    private static String nameOf(Path path) {
        return String.valueOf(path.getFileName());
    }
}
