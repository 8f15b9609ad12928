package org.dwarfline.backtrace;

import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** Finds the files behind the names in a text. Safe for any number of threads. */
final class ModuleFinder {
    private static final int MAX_REMEMBERED = 4096;
    private static final List<String> LIBRARY_FOLDERS =
            List.of("/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib");

    private final Symbolizer symbolizer;
    private final List<Path> given;
    private final List<String> commandFolders;
    private final ConcurrentMap<List<@Nullable String>, NativeModule> modules = new ConcurrentHashMap<>();
    private final ConcurrentMap<String, Boolean> isFile = new ConcurrentHashMap<>();

    ModuleFinder(Symbolizer symbolizer, List<Path> given, List<String> commandFolders) {
        this.symbolizer = symbolizer;
        this.given = given;
        this.commandFolders = commandFolders;
    }

    /** Call it when time has passed, in which a program may have been rebuilt. */
    void forget() {
        modules.clear();
        isFile.clear();
    }

    NativeModule remembered(List<@Nullable String> key, String name, NativeModule.Source source) {
        if (modules.size() > MAX_REMEMBERED) {
            forget();
        }
        return modules.computeIfAbsent(key, first -> NativeModule.of(name, source));
    }

    /** The first file that was given. */
    NativeModule mainProgram() {
        if (given.isEmpty()) {
            return NativeModule.missing(
                    "the program", new Miss(Miss.Reason.NO_BINARY, "the text does not name it; give it with -e"));
        }
        String path = given.get(0).toString();
        return remembered(List.of(path), path, () -> first(List.of(path), null));
    }

    NativeModule named(String path, @Nullable String buildId) {
        return named(path, FileNames.baseName(path), buildId);
    }

    /** {@code alias} is another name for the file, without a folder. */
    NativeModule named(String path, String alias, @Nullable String buildId) {
        return remembered(Arrays.asList(path, alias, buildId, "file"), path, () -> {
            if (buildId != null && path.contains("vdso")) {
                Binary local = NativeModule.localVdso(symbolizer).binary().orElse(null);
                if (local != null && local.buildId().equals(Optional.of(buildId))) {
                    return local;
                }
            }
            List<String> elsewhere = inDebugDirectories(path);
            if (buildId != null && !path.contains("/")) {
                elsewhere.addAll(inOwnFolders(commandFolders, path));
                elsewhere.addAll(inOwnFolders(LIBRARY_FOLDERS, path));
            }
            return search(
                    buildId != null ? allGiven() : givenAs(FileNames.baseName(path), alias), path, elsewhere, buildId);
        });
    }

    /** By what it was started as, so that a name with no slash is one from the shell's PATH. */
    NativeModule program(String path) {
        return path.contains("/")
                ? named(path, null)
                : remembered(List.of(path, "program"), path, () -> {
                    List<String> elsewhere = inDebugDirectories(path);
                    elsewhere.addAll(inOwnFolders(commandFolders, path));
                    return search(givenAs(path, path), path, elsewhere, null);
                });
    }

    /** For a module whose path is unknown, or leads to another file. */
    NativeModule givenOnly(String name, String cause) {
        return remembered(List.of(name, cause, "given"), name, () -> {
            List<String> candidates = givenAs(name, name);
            candidates.addAll(inDebugDirectories(name));
            if (candidates.isEmpty()) {
                throw new MissException(Miss.Reason.NO_BINARY, cause + "; give its file with -e");
            }
            return first(candidates, null);
        });
    }

    /** The files that the user chose come before the one that the text names, and guesses come last. */
    private Binary search(List<String> chosen, String path, List<String> guesses, @Nullable String buildId)
            throws MissException {
        Binary found = firstLocal(chosen, buildId);
        try {
            return found != null ? found : symbolizer.find(BinaryId.of(path, buildId));
        } catch (MissException e) {
            found = firstLocal(guesses, buildId);
            if (found == null) {
                throw e;
            }
            return found;
        }
    }

    /** The first of these files that is the right build, or else a debug file of that build. */
    Binary first(List<String> files, @Nullable String buildId) throws MissException {
        Binary found = firstLocal(files, buildId);
        return found != null
                ? found
                : files.isEmpty() ? symbolizer.find(BinaryId.of(null, buildId)) : openLocal(files.get(0), buildId);
    }

    private @Nullable Binary firstLocal(List<String> files, @Nullable String buildId) {
        Binary stripped = null;
        for (String file : files) {
            try {
                Binary binary = symbolizer.open(Path.of(file));
                if (buildId == null || buildId.equalsIgnoreCase(binary.buildId().orElse(""))) {
                    if (binary.hasDebugInformation()) {
                        return binary;
                    }
                    stripped = stripped != null ? stripped : binary;
                }
            } catch (IOException e) {
                // The module's own path gives the reason that is reported.
            }
        }
        return stripped;
    }

    /** A file of this machine, whatever the sysroot. */
    private Binary openLocal(String file, @Nullable String buildId) throws MissException {
        return symbolizer.find(new BinaryId(file, buildId, null, Path.of("/")));
    }

    private List<String> allGiven() {
        return given.stream().map(Path::toString).toList();
    }

    /** Those that have either name, or are its debug file or index. */
    private List<String> givenAs(String name, String alias) {
        List<String> files = new ArrayList<>();
        for (String file : allGiven()) {
            String stem = FileNames.baseName(file).replaceFirst("\\.(debug|dbg|dwarfline)$", "");
            if (stem.equals(name)
                    || stem.equals(alias)
                    || FileNames.baseName(file).equals(name)) {
                files.add(file);
            }
        }
        return files;
    }

    private List<String> inDebugDirectories(String path) {
        List<String> folders =
                symbolizer.debugDirectories().stream().map(Path::toString).toList();
        List<String> files = inFolders(folders, path);
        files.addAll(inFolders(folders, FileNames.baseName(path)));
        return files;
    }

    private List<String> inFolders(List<String> folders, String path) {
        List<String> files = new ArrayList<>();
        for (String folder : folders) {
            if (isFile(folder + "/" + path)) {
                files.add(folder + "/" + path);
            }
        }
        return files;
    }

    private boolean isFile(String path) {
        if (isFile.size() > MAX_REMEMBERED) {
            isFile.clear();
        }
        return isFile.computeIfAbsent(path, first -> new File(path).isFile());
    }

    /** Whether a file is known to be behind a path from the text. */
    boolean knows(String path) {
        return isFile(inSysroot(path)) || wasGiven(path);
    }

    boolean wasGiven(String name) {
        return !name.contains("/") && !givenAs(name, name).isEmpty();
    }

    private String inSysroot(String path) {
        try {
            return symbolizer.inSysroot(Path.of(path)).toString();
        } catch (InvalidPathException e) {
            return path;
        }
    }

    /** As the process saw them. */
    private List<String> inOwnFolders(List<String> folders, String name) {
        return folders.stream()
                .map(folder -> inSysroot(folder + "/" + name))
                .filter(this::isFile)
                .toList();
    }
}
