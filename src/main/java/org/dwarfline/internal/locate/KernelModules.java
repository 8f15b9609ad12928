package org.dwarfline.internal.locate;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Lists the files of the kernel and its modules, which an oops names without any path. */
public final class KernelModules {
    public static final String KERNEL = "vmlinux";

    private static final Pattern MODULE_FILE =
            Pattern.compile("(.+)\\.ko(\\.debug|\\.dwarfline)?(\\.xz|\\.zst|\\.gz)?");
    private static final int MAX_FOLDER_DEPTH = 12;

    private KernelModules() {}

    /** Of the files that a user gave, the one that is named as a kernel is, or else the first that is no module. */
    public static Optional<Path> kernelAmong(List<Path> given) {
        return given.stream()
                .filter(file -> moduleName(file) == null)
                .min(Comparator.comparing(
                        file -> !String.valueOf(file.getFileName()).contains(KERNEL)));
    }

    static boolean isModuleName(Path path) {
        return path.getParent() == null && path.toString().endsWith(".ko");
    }

    /** The given files of a module, or else those below the first folder that has any. */
    static List<Path> filesNamed(Path module, List<Path> given, List<Path> directories) {
        Predicate<Path> isWanted = file -> Objects.equals(moduleName(file), moduleName(module));
        List<Path> files = new ArrayList<>(given.stream().filter(isWanted).toList());
        List<Path> folders = new ArrayList<>(
                kernelAmong(given).map(KernelModules::foldersOfModules).orElse(List.of()));
        folders.addAll(directories);
        for (int i = 0; i < folders.size() && files.isEmpty(); i++) {
            collect(folders.get(i), MAX_FOLDER_DEPTH, isWanted, files);
        }
        return files;
    }

    /** As the kernel spells it; null if the file is not a module. */
    private static @Nullable String moduleName(Path file) {
        Matcher name = MODULE_FILE.matcher(String.valueOf(file.getFileName()));
        return name.matches() ? name.group(1).replace('-', '_') : null;
    }

    /** A build tree and Fedora keep them below the kernel. Debian has boot/vmlinux-V and lib/modules/V. */
    private static List<Path> foldersOfModules(Path kernel) {
        Path file = SearchPaths.real(kernel);
        String version = Strings.CS.removeStart(String.valueOf(file.getFileName()), KERNEL + "-");
        return List.of(file.resolveSibling("../lib/modules/" + version), file.resolveSibling("."));
    }

    private static void collect(Path folder, int depth, Predicate<Path> isWanted, List<Path> files) {
        for (Path entry : SearchPaths.list(folder, "*")) {
            if (isWanted.test(entry)) {
                files.add(entry);
            } else if (depth > 1
                    && !entry.endsWith(".build-id")
                    && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                collect(entry, depth - 1, isWanted, files);
            }
        }
    }
}
