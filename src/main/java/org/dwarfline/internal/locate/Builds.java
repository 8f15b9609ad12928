package org.dwarfline.internal.locate;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.model.Account;
import org.dwarfline.model.Account.Part;
import org.dwarfline.model.DebugLink;
import org.dwarfline.model.MissException;
import org.jspecify.annotations.Nullable;

/** Finds and verifies files from what a log or trace says of a build, with no need of its binary. */
public final class Builds {
    private Builds() {}

    public static Path debugFileWithId(SearchPaths places, String id, List<Account.Attempt> attempts)
            throws IOException {
        SearchLog trail = new SearchLog(null);
        SearchLog.Use<Path> verify = (file, path) -> {
            Links.requireBuildId(file, id);
            return path;
        };
        Path found = trail.first(Part.DWARF, () -> places.forBuildId(id), verify);
        found = found != null ? found : trail.download(places, Part.DWARF, id, verify);
        attempts.addAll(trail.attempts());
        if (found == null) {
            throw new MissException(trail.miss("no debug file was found"));
        }
        return found;
    }

    /** The debug file that a binary at this path links to. */
    public static Path debugFileOfLink(SearchPaths places, Path binary, DebugLink link, @Nullable String id)
            throws IOException {
        SearchLog trail = new SearchLog(null);
        Path found = trail.first(Part.DWARF, () -> places.forDebugLink(binary, link.name()), (file, path) -> {
            Links.requireLinked(file, id, link);
            return path;
        });
        if (found == null) {
            throw new MissException(trail.miss("no debug file was found"));
        }
        return found;
    }

    /** Whether the file at this path has this debug link, or is the debug file that it names. */
    public static boolean fitsDebugLink(Path path, DebugLink link) throws IOException {
        return new SearchLog(null).open(path, (file, _) -> Links.fits(file, link));
    }
}
