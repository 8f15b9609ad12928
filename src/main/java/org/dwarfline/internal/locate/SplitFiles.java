package org.dwarfline.internal.locate;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.Memory;
import org.dwarfline.internal.io.RawPaths;
import org.dwarfline.internal.line.RootEntry;
import org.dwarfline.internal.line.UnitChain;
import org.dwarfline.internal.line.UnitHeader;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.internal.object.SectionLoader;
import org.dwarfline.model.Account;
import org.dwarfline.model.Account.Attempt;
import org.dwarfline.model.Account.Part;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/**
 * Finds a binary's split units, in a .dwp package or in their own .dwo files. A .dwo file is read when it is needed
 * and closed at once, so their number is no burden. After {@link #openPackages}, any number of threads may use it.
 */
public final class SplitFiles implements AutoCloseable {
    private static final Set<DebugSection> NEEDED = EnumSet.of(
            DebugSection.INFO,
            DebugSection.ABBREV,
            DebugSection.STR,
            DebugSection.STR_OFFSETS,
            DebugSection.RNGLISTS,
            DebugSection.CU_INDEX);

    /** What the binary says of a split unit: its dwo id, and the file that the compiler wrote it to. */
    public static final class Link {
        private final long id;
        private final byte[] directory;
        private final byte[] name;

        public Link(long id, byte[] directory, byte[] name) {
            this.id = id;
            this.directory = directory;
            this.name = name;
        }

        long id() {
            return id;
        }

        Text name() {
            return Text.of(name);
        }

        Path path() {
            return RawPaths.of(directory).resolve(RawPaths.of(name));
        }
    }

    /** A verified split unit. The caller closes the sections. */
    public record Found(DebugSections sections, UnitHeader header) {}

    /** Exactly one of the two is null. */
    public record Outcome(@Nullable Found found, @Nullable Miss miss) {}

    private final SearchPaths places;
    private final List<Path> files;
    private final MissingFiles missing;
    private final SearchLog packageTrail = new SearchLog(null);
    private final List<SplitPackage> packages = new ArrayList<>();

    SplitFiles(SearchPaths places, List<Path> files, MissingFiles missing) {
        this.missing = missing;
        this.places = places;
        this.files = files;
    }

    /** Reads packages until every unit is in one, since a stale package may lack some. */
    public void openPackages(List<Link> links, Memory memory) {
        List<Link> lacking = new ArrayList<>(links);
        for (Path candidate : places.forPackage(files)) {
            if (!lacking.isEmpty()) {
                packageTrail.first(
                        Part.SPLIT_DWARF,
                        () -> List.of(candidate),
                        (file, path) -> addPackage(load(file, memory), lacking));
            }
        }
    }

    private SplitPackage addPackage(DebugSections sections, List<Link> lacking) throws IOException {
        try {
            SplitPackage candidate = new SplitPackage(sections);
            if (!lacking.removeIf(link -> candidate.has(link.id()))) {
                throw new IOException("it has none of the units that are needed");
            }
            packages.add(candidate);
            return candidate;
        } catch (IOException e) {
            sections.close();
            throw e;
        }
    }

    private static DebugSections load(ObjectFile file, Memory memory) throws IOException {
        return SectionLoader.load(file, NEEDED, SectionLoader.SPLIT, memory);
    }

    /** The bytes of the packages that are open. */
    public long size() {
        return packages.stream().mapToLong(each -> each.sections().size()).sum();
    }

    public Outcome find(Link link, Memory memory) {
        SearchLog trail = new SearchLog(null);
        Found found = find(link, memory, trail);
        if (found == null) {
            missing.add(link.id, () -> isFoundNow(link, memory));
        }
        return new Outcome(
                found, found != null ? null : trail.miss("the functions in " + link.name() + " are missing"));
    }

    private boolean isFoundNow(Link link, Memory memory) {
        try (SplitFiles fresh = new SplitFiles(places, files, new MissingFiles())) {
            // A package that is open has been searched already, and reading it again would take long.
            if (packages.isEmpty()) {
                fresh.openPackages(List.of(link), memory);
            }
            Found found = fresh.find(link, memory, new SearchLog(null));
            if (found != null) {
                found.sections().close();
            }
            return found != null;
        }
    }

    private @Nullable Found find(Link link, Memory memory, SearchLog trail) {
        try {
            for (SplitPackage each : packages) {
                if (each.has(link.id())) {
                    return unitIn(each.unit(link.id()), link.id());
                }
            }
        } catch (IOException e) {
            trail.refuse(Part.SPLIT_DWARF, link.name() + " in the package", e);
        }
        SearchLog.Use<Found> use = (file, path) -> unitIn(load(file, memory), link.id());
        // Most builds have not moved, and listing the other places takes longer than reading the file.
        Found found = trail.first(Part.SPLIT_DWARF, () -> List.of(link.path()), use);
        return found != null
                ? found
                : trail.first(Part.SPLIT_DWARF, () -> places.forMovedSplitUnit(files, link.path()), use);
    }

    /** Closes the sections unless they hold the unit. */
    private static Found unitIn(DebugSections sections, long wanted) throws IOException {
        long other = 0;
        try {
            for (UnitHeader header : UnitChain.unitsBeforeDamage(sections)) {
                long id = header.encoding().version() >= 5
                        ? header.splitId()
                        : RootEntry.read(sections, header).splitId();
                if (id == wanted) {
                    return new Found(sections, header);
                }
                other = id == 0 ? other : id;
            }
            throw other == 0
                    ? new FormatException(UnitChain.firstProblem(sections, "it has no split unit"))
                    : new Mismatch("dwo id", Unsigned.hex(other), Unsigned.hex(wanted));
        } catch (IOException e) {
            sections.close();
            throw e;
        }
    }

    /** Looks for every unit now, and adds the outcome to an account. */
    public Account complete(Account account, List<Link> links, Memory memory) {
        SearchLog trail = new SearchLog(null);
        int missingCount = 0;
        for (Link link : links) {
            Found found = find(link, memory, trail);
            if (found == null) {
                missingCount++;
            } else {
                found.sections().close();
            }
        }
        List<Attempt> attempts = new ArrayList<>(account.attempts());
        attempts.addAll(packageTrail.attempts());
        attempts.addAll(trail.attempts());
        List<String> advice = new ArrayList<>(account.advice());
        if (missingCount > 0) {
            advice.add(missingCount + " of " + links.size()
                    + " split units are missing; put the .dwp file beside the binary,"
                    + " or make the folder that has the .dwo files a debug directory");
        }
        return new Account(
                account.format(),
                account.architecture(),
                account.buildId(),
                List.copyOf(attempts),
                List.copyOf(advice));
    }

    @Override
    public void close() {
        packages.forEach(each -> each.sections().close());
    }
}
