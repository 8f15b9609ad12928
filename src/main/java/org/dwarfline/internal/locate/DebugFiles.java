package org.dwarfline.internal.locate;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.function.FailableBiFunction;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.line.UnitChain;
import org.dwarfline.internal.locate.Links.SupplementLink;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.object.GoTable;
import org.dwarfline.internal.object.MiniDebugInfo;
import org.dwarfline.internal.object.MovedSymbols;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.internal.object.Outline;
import org.dwarfline.internal.object.Section;
import org.dwarfline.internal.object.SymbolSource;
import org.dwarfline.model.Account;
import org.dwarfline.model.Account.Part;
import org.dwarfline.model.DebugLink;
import org.dwarfline.model.Miss;
import org.jspecify.annotations.Nullable;

/** The search for one binary's DWARF and symbols, and what it found. No file stays open. */
public final class DebugFiles {

    private final SearchPaths places;
    private final ObjectFile binary;
    private final String name;
    private final SearchLog trail;
    /** The binary, unless it is an image, and its debug file. */
    private final List<Path> paths = new ArrayList<>();

    private final List<SymbolSource> symbols = new ArrayList<>();
    private final List<String> advice = new ArrayList<>();
    private ObjectFile layout;
    private @Nullable GoTable goTable;
    private final MissingFiles missing = new MissingFiles();
    private @Nullable Miss miss;

    /** {@code path} is null for an image in memory. {@code earlier} starts the account. */
    public DebugFiles(
            SearchPaths places, ObjectFile binary, String name, @Nullable Path path, List<Account.Attempt> earlier) {
        this.places = places;
        this.binary = binary;
        this.name = name;
        trail = new SearchLog(binary.architecture());
        earlier.forEach(trail::add);
        layout = binary;
        if (path != null) {
            paths.add(path);
        }
    }

    /** Searches, once. The loader reads a verified file, and is told if it is a supplement. The caller owns the result, which is null if there is no DWARF. */
    public @Nullable DebugSections load(FailableBiFunction<ObjectFile, Boolean, DebugSections, IOException> loader)
            throws IOException {
        Path path = paths.isEmpty() ? null : paths.get(0);
        List<SymbolSource> ownSymbols = binary.readSymbols();
        readGoTable();
        readMiniDebugInfo();
        DebugSections sections = null;
        if (!binary.has(DebugSection.INFO) || !binary.has(DebugSection.LINE)) {
            FileLinks links =
                    new FileLinks(binary.buildId(), readDebugLink(), binary.format(), binary.architecture(), path);
            sections = links.search(places, trail, (file, found) -> useDebugFile(file, found, loader));
            if (sections == null && !binary.has(DebugSection.INFO)) {
                SearchPaths where = places;
                missing.add(Part.DWARF, () -> links.isFound(where));
            }
        }
        if (sections == null && (binary.has(DebugSection.INFO) || binary.has(DebugSection.LINE))) {
            trail.accept(Part.DWARF, name);
            sections = loadWithSupplement(binary, path, loader);
        } else if (sections == null) {
            explainAbsence();
        }
        if (layout.equals(binary)) {
            addSymbols(ownSymbols, name);
        }
        return sections;
    }

    private void readGoTable() {
        try {
            goTable = GoTable.read(binary);
            addSymbols(goTable == null ? List.of() : List.of(goTable), name);
        } catch (IOException e) {
            trail.refuse(Part.SYMBOLS, GoTable.NAME + " of " + name, e);
        }
    }

    public @Nullable GoTable goTable() {
        return goTable;
    }

    private void readMiniDebugInfo() {
        Section section = binary.section(MiniDebugInfo.SECTION);
        String place = MiniDebugInfo.SECTION + " of " + name;
        try {
            if (section != null && binary.isLinked()) {
                addSymbols(MiniDebugInfo.readSymbols(binary, section), place);
            }
        } catch (IOException e) {
            trail.refuse(Part.SYMBOLS, place, e);
        }
    }

    private void addSymbols(List<SymbolSource> tables, String place) {
        for (SymbolSource table : tables) {
            symbols.add(table);
            trail.accept(Part.SYMBOLS, table.name() + " of " + place);
        }
    }

    private @Nullable DebugLink readDebugLink() {
        try {
            return Links.debugLink(binary);
        } catch (IOException e) {
            trail.refuse(Part.DWARF, "the debug link of " + name, e);
            return null;
        }
    }

    private DebugSections useDebugFile(
            ObjectFile file, Path path, FailableBiFunction<ObjectFile, Boolean, DebugSections, IOException> loader)
            throws IOException {
        // Addresses that were made up for one file's sections, or moved by prelink, mean nothing to the other's
        // symbols.
        long distance = file.outline().distanceTo(binary.outline());
        boolean sharesAddresses = binary.isLinked() && distance == 0;
        List<SymbolSource> tables = file.readSymbolsOf(sharesAddresses ? binary : file);
        if (!file.has(DebugSection.INFO) && !file.has(DebugSection.LINE)) {
            if (binary.isLinked()) {
                addSymbols(
                        tables.stream()
                                .map(table -> MovedSymbols.of(table, distance))
                                .toList(),
                        path.toString());
            }
            throw new FormatException("it has no DWARF");
        }
        DebugSections sections = loadWithSupplement(file, path, loader);
        if (sections.has(DebugSection.INFO) && !UnitChain.hasSoundUnit(sections)) {
            String problem = UnitChain.firstProblem(sections, "its DWARF has no readable unit");
            sections.close();
            throw new FormatException(problem);
        }
        symbols.replaceAll(table -> MovedSymbols.of(table, -distance));
        addSymbols(tables, path.toString());
        paths.add(path);
        layout = sharesAddresses ? binary : file;
        return sections;
    }

    private DebugSections loadWithSupplement(
            ObjectFile file,
            @Nullable Path path,
            FailableBiFunction<ObjectFile, Boolean, DebugSections, IOException> loader)
            throws IOException {
        SupplementLink link = Links.supplementLink(file);
        DebugSections sections = loader.apply(file, false);
        if (link == null) {
            return sections;
        }
        trail.forgetRefusals();
        SearchPaths where = places;
        DebugSections shared =
                searchSupplement(where, trail, path, link, (candidate, _) -> loader.apply(candidate, true));
        if (shared != null) {
            sections.supplementWith(shared);
        } else {
            missing.add(
                    Part.SHARED_DWARF,
                    () -> searchSupplement(where, new SearchLog(null), path, link, (_, found) -> found) != null);
            miss = trail.miss("the names in the dwz file " + link.name() + " are missing");
            advice.add("install the package that has " + link.name() + ", or make its folder a debug directory");
        }
        return sections;
    }

    private static <T> @Nullable T searchSupplement(
            SearchPaths places, SearchLog trail, @Nullable Path path, SupplementLink link, SearchLog.Use<T> use) {
        SearchLog.Use<T> verified = (candidate, found) -> {
            Links.requireSupplement(candidate, link);
            return use.of(candidate, found);
        };
        T shared = trail.first(Part.SHARED_DWARF, () -> places.forSupplement(path, link.name(), link.id()), verified);
        return shared != null || link.isStandard()
                ? shared
                : trail.download(places, Part.SHARED_DWARF, link.id(), verified);
    }

    private void explainAbsence() {
        miss = trail.miss("no debug information was found");
        boolean isFindable = binary.buildId() != null || binary.section(".gnu_debuglink") != null;
        if (binary.format().equals(ObjectFile.MACH_O)) {
            advice.add("run dsymutil on the binary, or make the folder that has its dSYM a debug directory");
        } else if (binary.format().equals(ObjectFile.PE)) {
            advice.add("build with DWARF (-gdwarf), since PDB files are not supported");
        } else if (isFindable) {
            advice.add("install the debug package (NAME-dbgsym on Debian and Ubuntu, NAME-debuginfo on Fedora),"
                    + " make the debug file's folder a debug directory, set DEBUGINFOD_URLS, or build with -g");
        } else {
            advice.add("build with -g; the file has no build id or debug link to find a debug file by");
        }
    }

    /** The file whose sections the addresses refer to. */
    public ObjectFile layout() {
        return layout;
    }

    public Outline outline() {
        return layout.outline().movedTo(binary.outline());
    }

    /** The least trusted first. */
    public List<SymbolSource> symbols() {
        return symbols;
    }

    /** Why there is no DWARF, or what the DWARF lacks. */
    public @Nullable Miss miss() {
        return miss;
    }

    /** It hears of split units that are found missing later, too. */
    public MissingFiles missing() {
        return missing;
    }

    public SplitFiles splitFiles() {
        return new SplitFiles(places, List.copyOf(paths), missing);
    }

    /** The account so far. Split units are searched for later, so they are not in it. */
    public Account account() {
        return new Account(
                binary.format(), binary.architecture(), binary.buildId(), trail.attempts(), List.copyOf(advice));
    }
}
