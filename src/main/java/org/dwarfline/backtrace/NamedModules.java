package org.dwarfline.backtrace;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.locate.KernelModules;
import org.dwarfline.internal.locate.ModuleLocator;
import org.dwarfline.internal.locate.SearchPaths;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** Turns the names in a text into modules, and remembers them for a while. Safe for any number of threads. */
final class NamedModules {
    private static final int MAX_REMEMBERED = 4096;

    /** What bare addresses point at. */
    final AddressKind bareKind;

    private final Symbolizer symbolizer;
    private final List<Path> given;
    private final ConcurrentMap<List<@Nullable String>, NativeModule> modules = new ConcurrentHashMap<>();
    private final ConcurrentMap<String, Boolean> isFile = new ConcurrentHashMap<>();

    NamedModules(Symbolizer symbolizer, List<Path> given, AddressKind bareKind) {
        this.symbolizer = symbolizer;
        this.given = given;
        this.bareKind = bareKind;
    }

    /** Call it when time has passed, in which a program may have been rebuilt. */
    void forget() {
        modules.clear();
        isFile.clear();
    }

    private NativeModule remembered(String name, @Nullable String detail, String kind, NativeModule.Source source) {
        if (modules.size() > MAX_REMEMBERED) {
            forget();
        }
        return modules.computeIfAbsent(Arrays.asList(name, detail, kind), _ -> NativeModule.of(name, source));
    }

    private Binary find(String path, @Nullable String buildId) throws MissException {
        return symbolizer.find(BinaryId.of(path, buildId), given);
    }

    /** For a module whose path is unknown, or leads to another file. */
    private Binary findByName(String name, String cause) throws MissException {
        try {
            return find(name + ModuleLocator.DELETED, null);
        } catch (MissException e) {
            throw wasGiven(name) ? e : new MissException(Miss.Reason.NO_BINARY, cause);
        }
    }

    boolean hasGivenFiles() {
        return !given.isEmpty();
    }

    /** The first file that was given. */
    NativeModule mainProgram() {
        return hasGivenFiles()
                ? named(given.getFirst().toString(), null)
                : NativeModule.missing("the program", new Miss(Miss.Reason.NO_BINARY, "the text does not name it"));
    }

    NativeModule named(String path, @Nullable String buildId) {
        return remembered(path, buildId, "file", () -> {
            Binary vdso = buildId != null && path.contains("vdso")
                    ? NativeModule.localVdso(symbolizer).binary().orElse(null)
                    : null;
            return vdso != null && vdso.buildId().equals(Optional.ofNullable(buildId)) ? vdso : find(path, buildId);
        });
    }

    /** {@code alias} is another name for the file, without a folder, that the user may have given it by. */
    NativeModule aliased(String path, String alias) {
        return named(wasGiven(alias) ? alias : path, null);
    }

    /** By what it was started as, so that a name with no slash is one from the shell's PATH. */
    NativeModule program(String path) {
        return path.contains("/")
                ? named(path, null)
                : remembered(path, null, "program", () -> {
                    try {
                        return find(path, null);
                    } catch (MissException e) {
                        for (String folder : StringUtils.split(SearchPaths.commandPath(), ':')) {
                            if (knows(folder + "/" + path)) {
                                return find(folder + "/" + path, null);
                            }
                        }
                        throw e;
                    }
                });
    }

    NativeModule givenOnly(String name, String cause) {
        return remembered(name, cause, "given", () -> findByName(name, cause));
    }

    /** A module of the kernel, or the kernel itself if the name is null. */
    NativeModule ofKernel(@Nullable String name, @Nullable String buildId) {
        return remembered(Objects.toString(name, KernelModules.KERNEL), buildId, "kernel", () -> {
            Optional<String> file = name != null
                    ? Optional.of(name + ".ko")
                    : KernelModules.kernelAmong(given).map(Path::toString);
            return file.isPresent()
                    ? find(file.get(), buildId)
                    : findByName(KernelModules.KERNEL, "its file is not known");
        });
    }

    /** Whether a file is known to be behind a path from the text. */
    boolean knows(String path) {
        if (isFile.size() > MAX_REMEMBERED) {
            isFile.clear();
        }
        return isFile.computeIfAbsent(path, this::isInSysroot) || wasGiven(path);
    }

    private boolean isInSysroot(String path) {
        try {
            return Files.isRegularFile(symbolizer.inSysroot(Path.of(path)));
        } catch (InvalidPathException _) {
            return false;
        }
    }

    boolean wasGiven(String name) {
        return given.stream().anyMatch(file -> ModuleLocator.standsFor(file, name));
    }
}
