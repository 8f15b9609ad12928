package org.dwarfline.backtrace;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.locate.KernelModules;
import org.dwarfline.internal.locate.ModuleLocator;
import org.dwarfline.internal.locate.SearchPaths;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** Turns the names in a text into modules, and remembers them for a while. Safe for any number of threads. */
final class NamedModules {
    private static final int MAX_REMEMBERED = 4096;

    final ModuleSettings settings;
    final ModuleCode code;

    private final Symbolizer symbolizer;
    private final List<Path> given;
    private final Set<Path> unused;
    private final ConcurrentMap<List<@Nullable String>, NativeModule> modules = new ConcurrentHashMap<>();
    private final ConcurrentMap<String, Boolean> isFile = new ConcurrentHashMap<>();

    /** It takes each given file out of {@code unused} when a frame turns out to be in it. */
    NamedModules(Symbolizer symbolizer, ModuleSettings settings, Set<Path> unused) {
        this.symbolizer = symbolizer;
        this.settings = settings;
        this.unused = unused;
        given = settings.files();
        code = new ModuleCode(symbolizer, given);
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
        Path outright = outright(path);
        unused.removeIf(file -> file.equals(outright) || ModuleLocator.standsFor(file, nameOf(path)));
        Binary binary = outright != null
                ? symbolizer.find(BinaryId.of(outright.toString(), buildId), List.of(outright))
                : symbolizer.find(BinaryId.of(path, buildId), given);
        markUsed(binary);
        return binary;
    }

    private static String nameOf(String path) {
        return FileNames.baseName(Strings.CS.removeEnd(path, ModuleLocator.DELETED));
    }

    private @Nullable Path outright(String path) {
        return settings.byName().getOrDefault(path, settings.byName().get(nameOf(path)));
    }

    /** Another file of the same build may have stood in for the one that was given. */
    void markUsed(Binary binary) {
        unused.removeIf(file -> file.toString().equals(binary.toString())
                || binary.toString().startsWith(file + "!")
                || (binary.buildId().isPresent()
                        && binary.buildId().equals(givenModule(file).binary().flatMap(Binary::buildId))));
    }

    private NativeModule givenModule(Path file) {
        return remembered(
                file.toString(), null, "own", () -> symbolizer.find(BinaryId.of(file.toString(), null), List.of(file)));
    }

    /** One for each build, which may have been given as both a program and its debug file. */
    List<NativeModule> givenModules() {
        Set<String> builds = new HashSet<>();
        return given.stream()
                .map(this::givenModule)
                .sorted(Comparator.comparing(module ->
                        !module.binary().map(Binary::hasDebugInformation).orElse(false)))
                .filter(module ->
                        builds.add(module.binary().flatMap(Binary::buildId).orElse(module.name())))
                .toList();
    }

    /** The module itself, unless a file was given for it. */
    NativeModule givenInPlaceOf(NativeModule module) {
        return wasGiven(nameOf(module.name())) ? named(module.name(), null) : module;
    }

    NativeModule withBuildId(String buildId) {
        return remembered("build id " + buildId, buildId, "id", () -> {
            Binary binary = symbolizer.find(BinaryId.of(null, buildId), given);
            markUsed(binary);
            return binary;
        });
    }

    /** One architecture of a Mach-O file, which may be a universal one. */
    NativeModule ofArchitecture(String path, String architecture) {
        return remembered(path, architecture, "architecture", () -> {
            Path file = Optional.ofNullable(outright(path))
                    .or(() -> given.stream()
                            .filter(each -> ModuleLocator.standsFor(each, nameOf(path)))
                            .findFirst())
                    .orElse(null);
            try {
                Binary binary =
                        symbolizer.open(file != null ? file : symbolizer.inSysroot(Path.of(path)), architecture);
                markUsed(binary);
                return binary;
            } catch (IOException | InvalidPathException _) {
                return find(path, null);
            }
        });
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
        return hasGivenFiles() ? named(given.getFirst().toString(), null) : LoadAddresses.UNNAMED.module();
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
            KernelModules.kernelAmong(given).ifPresent(unused::remove);
            String key = Objects.toString(name, KernelModules.KERNEL);
            Optional<String> file = outright(key) != null
                    ? Optional.of(key)
                    : name != null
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
        return outright(name) != null || given.stream().anyMatch(file -> ModuleLocator.standsFor(file, name));
    }
}
