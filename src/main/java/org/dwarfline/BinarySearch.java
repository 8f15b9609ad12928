package org.dwarfline;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import org.dwarfline.internal.cache.Opener;
import org.dwarfline.internal.locate.Builds;
import org.dwarfline.internal.locate.SearchPaths;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.DebugLink;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.jspecify.annotations.Nullable;

/** One search for the binary that a {@link BinaryId} describes. */
final class BinarySearch {
    interface Cache {
        Binary open(Path path) throws IOException;
    }

    private interface Candidate {
        Path find() throws IOException;
    }

    private final BinaryId id;
    private final Opener opener;
    private final Cache cache;
    /** The first file of the right build, unless a later one has the debug information that it lacks. */
    private @Nullable Binary best;
    /** The first mismatch, or else the first failure. */
    private @Nullable Miss refusal;

    BinarySearch(BinaryId id, Opener opener, Cache cache) {
        this.id = id;
        this.opener = opener;
        this.cache = cache;
    }

    Binary run() throws MissException {
        SearchPaths places = opener.places();
        String buildId = id.buildId();
        DebugLink link = id.debugLink();
        Path path = usablePath();
        if (path != null) {
            for (Path candidate : places.forBinary(path, buildId != null || link != null)) {
                consider(() -> candidate);
            }
        }
        if (best == null && buildId != null) {
            consider(() -> opener.withBuildId(buildId));
        }
        if (best == null && path != null && link != null) {
            consider(() -> Builds.debugFileOfLink(places, places.inSysroot(path), link, buildId));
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

    private void consider(Candidate candidate) {
        try {
            if (best == null || !best.hasDebugInformation()) {
                Binary binary = verified(candidate.find());
                best = best == null || binary.hasDebugInformation() ? binary : best;
            }
        } catch (MissException e) {
            refuse(e.miss());
        } catch (IOException e) {
            refuse(new Miss(Miss.Reason.NO_BINARY, String.valueOf(e.getMessage())));
        }
    }

    private Binary verified(Path path) throws IOException {
        Binary binary = cache.open(path);
        String wanted = id.buildId();
        DebugLink link = id.debugLink();
        if (wanted != null) {
            Builds.requireBuild(path.toString(), binary.buildId(), wanted);
        } else if (link != null && !Builds.fitsDebugLink(path, link)) {
            throw new MissException(
                    Miss.Reason.BUILD_ID_DIFFERS,
                    path + ": its debug link's CRC is not " + Long.toHexString(link.crc()));
        }
        return binary;
    }

    private void refuse(Miss miss) {
        boolean isFirstMismatch = refusal != null && !isMismatch(refusal) && isMismatch(miss);
        refusal = refusal == null || isFirstMismatch ? miss : refusal;
    }

    private static boolean isMismatch(Miss miss) {
        return miss.reason() == Miss.Reason.BUILD_ID_DIFFERS;
    }
}
