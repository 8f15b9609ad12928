package org.dwarfline.internal.locate;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.function.FailableFunction;
import org.apache.commons.lang3.function.FailableSupplier;
import org.dwarfline.internal.io.ZipMember;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.DebugLink;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.jspecify.annotations.Nullable;

/**
 * The one search for the module that a log, trace, profile or record describes. The user's own files come first, then
 * the module's path, then the files that have its name, and last what its build id or debug link leads to.
 */
public final class ModuleLocator<T extends ModuleLocator.Candidate> {
    /** A file that has been opened. */
    public interface Candidate {
        @Nullable
        String buildId();

        boolean hasDebugInformation();
    }

    /** How the kernel marks a path that no longer leads to the file that was loaded. */
    public static final String DELETED = " (deleted)";

    private final BinaryId id;
    private final SearchPaths paths;
    private final FailableFunction<Path, T, IOException> opener;

    /** The first file of the right build, unless a later one has the debug information that it lacks. */
    private @Nullable T best;

    /** The first mismatch, or else the first failure. */
    private @Nullable Miss refusal;

    public ModuleLocator(BinaryId id, SearchPaths paths, FailableFunction<Path, T, IOException> opener) {
        this.id = id;
        this.paths = paths;
        this.opener = opener;
    }

    /** Whether a file has a module's name, or is called as its debug file or index would be. */
    public static boolean standsFor(Path file, String name) {
        if (Archives.isArchive(file)) {
            return !Archives.offers(file, name, null).isEmpty();
        }
        return ZipMember.at(file) != null
                ? Archives.goesBy(file, name)
                : SearchPaths.namesFor(name).contains(String.valueOf(file.getFileName()));
    }

    /** Call it once. {@code byBuildId} gives a build's index or debug file. */
    public T find(List<Path> given, FailableFunction<String, Path, IOException> byBuildId) throws MissException {
        String buildId = id.buildId();
        DebugLink link = id.debugLink();
        boolean isVerifiable = buildId != null || link != null;
        Path path = usablePath();
        String name = path == null ? "" : Strings.CS.removeEnd(Archives.nameOf(path), DELETED);
        considerGiven(given, name);
        if (best == null && path != null && KernelModules.isModuleName(path)) {
            considerKernelModules(KernelModules.filesNamed(path, given, paths.givenDirectories()));
        }
        if (best == null && path != null) {
            consider(() -> paths.inSysroot(path));
            if (isVerifiable) {
                consider(() -> path);
            }
        }
        // With nothing to verify it by, a namesake is trusted only where the module's own file is not at hand.
        if (path != null && (best == null || isVerifiable)) {
            paths.namesakes(path.resolveSibling(name), buildId != null).forEach(file -> consider(() -> file));
        }
        if (best == null || (isVerifiable && !best.hasDebugInformation())) {
            Path own = path == null || buildId == null ? null : Archives.holding(paths.inSysroot(path));
            Stream.concat(Stream.ofNullable(own), Archives.in(paths.givenDirectories()).stream())
                    .forEach(archive -> considerArchive(archive, name));
        }
        if (best == null && buildId != null) {
            consider(() -> byBuildId.apply(buildId));
        }
        if (best == null && path != null && link != null) {
            consider(() -> Builds.debugFileOfLink(paths, paths.inSysroot(path), link, buildId));
        }
        if (best == null) {
            throw new MissException(Objects.requireNonNull(refusal));
        }
        return best;
    }

    private @Nullable Path usablePath() {
        try {
            return id.path() == null ? null : Path.of(id.path());
        } catch (InvalidPathException e) {
            refuse(new Miss(Miss.Reason.NO_BINARY, "not a usable path: " + e.getReason()));
            return null;
        }
    }

    /** A file that was given for some other module is no reason for a miss. */
    private void considerGiven(List<Path> given, String name) {
        for (Path file : given) {
            Miss earlier = refusal;
            if (Archives.isArchive(file)) {
                considerArchive(file, name);
            } else if (id.buildId() != null || standsFor(file, name)) {
                consider(() -> file);
            }
            refusal = standsFor(file, name) ? refusal : earlier;
        }
    }

    /** A JAR often has one library for each of several machines, which only a build id or debug link tells apart. */
    private void considerArchive(Path archive, String name) {
        List<Path> offers = Archives.offers(archive, name, id.buildId());
        if (id.buildId() == null
                && id.debugLink() == null
                && offers.stream().map(Path::getParent).distinct().count() > 1) {
            refusal = new Miss(
                    Miss.Reason.NO_BINARY,
                    "several libraries of an archive have its name; name one, such as " + offers.getFirst());
        } else {
            offers.forEach(member -> consider(() -> member));
        }
    }

    private void considerKernelModules(List<Path> files) throws MissException {
        if (id.buildId() == null && files.size() > 1) {
            throw new MissException(Miss.Reason.NO_BINARY, "several files have its name");
        }
        files.forEach(file -> consider(() -> file));
    }

    private void consider(FailableSupplier<Path, IOException> place) {
        try {
            if (best == null || !best.hasDebugInformation()) {
                T candidate = verified(place.get());
                best = best == null || candidate.hasDebugInformation() ? candidate : best;
            }
        } catch (MissException e) {
            refuse(e.miss());
        } catch (IOException e) {
            refuse(new Miss(Miss.Reason.NO_BINARY, String.valueOf(e.getMessage())));
        }
    }

    private T verified(Path path) throws IOException {
        T candidate = opener.apply(path);
        String wanted = id.buildId();
        DebugLink link = id.debugLink();
        if (wanted != null && !wanted.equals(candidate.buildId())) {
            throw new MissException(
                    Miss.Reason.BUILD_ID_DIFFERS,
                    path + ": its build id is " + Objects.toString(candidate.buildId(), "absent") + ", not " + wanted);
        }
        if (wanted == null && link != null && !Builds.fitsDebugLink(path, link)) {
            throw new MissException(
                    Miss.Reason.BUILD_ID_DIFFERS,
                    path + ": its debug link's CRC is not " + Long.toHexString(link.crc()));
        }
        return candidate;
    }

    private void refuse(Miss miss) {
        if (refusal == null || (refusal.reason() != miss.reason() && miss.reason() == Miss.Reason.BUILD_ID_DIFFERS)) {
            refusal = miss;
        }
    }
}
