package org.dwarfline.backtrace;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** Finds the kernel and its modules, which an oops names without any path. Safe for any number of threads. */
final class KernelModules {
    private static final String KERNEL = "vmlinux";
    private static final Pattern MODULE_FILE = Pattern.compile("(.+)\\.ko(\\.debug|\\.dwarfline)?");
    private static final int MAX_FOLDER_DEPTH = 12;

    private final ModuleFinder finder;
    private final List<Path> given;
    private final List<Path> directories;
    private final Lazy<Map<String, List<Path>>> filesByName = new Lazy<>(this::listModules);

    KernelModules(ModuleFinder finder, List<Path> given, List<Path> directories) {
        this.finder = finder;
        this.given = given;
        this.directories = directories;
    }

    /** The kernel itself if the name is null. */
    NativeModule named(@Nullable String name, @Nullable String buildId) {
        return finder.remembered(Arrays.asList(KERNEL, name, buildId), name == null ? KERNEL : name, () -> {
            List<Path> candidates = name == null ? kernel().stream().toList() : moduleFiles(name);
            if (buildId == null && candidates.size() != 1) {
                throw new MissException(
                        Miss.Reason.NO_BINARY,
                        candidates.isEmpty()
                                ? "its file is not known; give it with -e"
                                : "several files have its name; give one with -e");
            }
            return finder.first(candidates.stream().map(Path::toString).toList(), buildId);
        });
    }

    private Optional<Path> kernel() {
        List<Path> others =
                given.stream().filter(file -> moduleName(file) == null).toList();
        return others.stream()
                .filter(file -> String.valueOf(file.getFileName()).contains(KERNEL))
                .findFirst()
                .or(() -> others.stream().findFirst());
    }

    private List<Path> moduleFiles(String name) {
        List<Path> chosen =
                given.stream().filter(file -> name.equals(moduleName(file))).toList();
        return chosen.isEmpty() ? filesByName.get().getOrDefault(name, List.of()) : chosen;
    }

    /** As the kernel spells it; null if the file is not a module. */
    private static @Nullable String moduleName(Path file) {
        Matcher name = MODULE_FILE.matcher(String.valueOf(file.getFileName()));
        return name.matches() ? name.group(1).replace('-', '_') : null;
    }

    /** Each name's files in the first folder that has it. */
    private Map<String, List<Path>> listModules() {
        List<Path> folders =
                new ArrayList<>(kernel().map(KernelModules::foldersOfModules).orElse(List.of()));
        folders.addAll(directories);
        Map<String, List<Path>> files = new HashMap<>();
        for (Path folder : folders) {
            list(folder).forEach(files::putIfAbsent);
        }
        return files;
    }

    /** A build tree and Fedora keep them below the kernel. Debian has boot/vmlinux-V and lib/modules/V. */
    private static List<Path> foldersOfModules(Path kernel) {
        Path file;
        try {
            file = kernel.toRealPath();
        } catch (IOException e) {
            return List.of();
        }
        String version = String.valueOf(file.getFileName()).replaceFirst("^" + KERNEL + "-", "");
        return List.of(file.resolveSibling("../lib/modules/" + version), file.resolveSibling("."));
    }

    private static Map<String, List<Path>> list(Path folder) {
        Map<String, List<Path>> files = new HashMap<>();
        try {
            // The dot makes a folder that is itself a link count as its target.
            Files.walkFileTree(folder.resolve("."), Set.of(), MAX_FOLDER_DEPTH, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    String name = moduleName(file);
                    if (name != null) {
                        files.computeIfAbsent(name, first -> new ArrayList<>()).add(file);
                    }
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException e) {
                    return FileVisitResult.CONTINUE;
                }
            });
        } catch (IOException e) {
            // What has been listed is still of use.
        }
        return files;
    }
}
