package org.dwarfline.internal.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dwarfline.dwarf.DwAt;
import org.dwarfline.dwarf.DwTag;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.io.ExpansionLimit;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.HeapMemory;
import org.dwarfline.internal.io.Memory;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.line.ProgramChain;
import org.dwarfline.internal.line.RootEntry;
import org.dwarfline.internal.line.UnitChain;
import org.dwarfline.internal.line.UnitHeader;
import org.dwarfline.internal.locate.SplitFiles;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.object.UnitsOnDisk;
import org.dwarfline.internal.shim.Handle;
import org.dwarfline.internal.shim.Query;
import org.dwarfline.internal.shim.Records;
import org.dwarfline.internal.shim.Shim;
import org.dwarfline.internal.shim.ValueKind;
import org.dwarfline.model.Miss;
import org.jspecify.annotations.Nullable;

/** The units of a file, from their root entries. Filled once, then only read. */
final class Units {
    private static final int AT_RNGLISTS_BASE = 0x74;
    private static final Query ROOT = Query.reading(
                    DwAt.STMT_LIST,
                    DwAt.COMP_DIR,
                    DwAt.LANGUAGE,
                    DwAt.DWO_NAME,
                    DwAt.GNU_DWO_NAME,
                    DwAt.GNU_DWO_ID,
                    DwAt.ADDR_BASE,
                    DwAt.GNU_ADDR_BASE,
                    DwAt.GNU_RANGES_BASE,
                    DwAt.LOW_PC,
                    AT_RNGLISTS_BASE)
            .withRanges();
    private static final int STMT_LIST = 0;
    private static final int COMP_DIR = 1;
    private static final int LANGUAGE = 2;
    private static final int DWO_NAME = 3;
    private static final int GNU_DWO_NAME = 4;
    private static final int GNU_DWO_ID = 5;
    private static final int ADDR_BASE = 6;
    private static final int GNU_ADDR_BASE = 7;
    private static final int GNU_RANGES_BASE = 8;
    private static final int LOW_PC = 9;
    private static final int RNGLISTS_BASE = 10;

    private static final int ROOTS_PER_THREAD = 256;

    /** C89, C, C99, Go, C11, C17 and assembly. */
    private static final Set<Long> LANGUAGES_WITHOUT_CLASSES =
            Set.of(0x01L, 0x02L, 0x0cL, 0x16L, 0x1dL, 0x2cL, 0x8001L);

    private final List<Unit> all = new ArrayList<>();
    private final List<Unit> ranged = new ArrayList<>();
    private final Set<Long> rangedPrograms = new HashSet<>();
    private final Map<Long, Unit> unrangedByProgram = new LinkedHashMap<>();
    private final List<SplitFiles.Link> splitLinks = new ArrayList<>();
    /** What every answer lacks. */
    private final @Nullable Miss commonMiss;
    /** What an answer lacks when its line program belongs to no unit. */
    private @Nullable Miss orphanMiss;

    private boolean metDamage;
    private volatile @Nullable String unknownVersion;

    /** Each unit's addresses, under its index in {@link #ranged}. */
    final RangeOwnership claims;

    private final ExpansionLimit directories;

    private final Map<Integer, Unit> known;

    private Units(DebugImage image, @Nullable Miss commonMiss, Map<Integer, Unit> known) {
        this.known = known;
        directories = new ExpansionLimit(image.sourceSize);
        claims = new RangeOwnership(image.live);
        this.commonMiss = commonMiss;
        orphanMiss = commonMiss;
    }

    /** {@code known} has the units on disk that were met before, by number, and takes the others. */
    static Units read(DebugImage image, boolean usesLibdw, @Nullable Miss commonMiss, Map<Integer, Unit> known)
            throws IOException {
        UnitsOnDisk onDisk = image.sections.unitsOnDisk();
        if (onDisk == null) {
            return new Units(image, commonMiss, new HashMap<>()).fill(image.sections, usesLibdw, null, 0);
        }
        Memory memory = usesLibdw ? Shim.memory() : new HeapMemory();
        try (Storage heads = onDisk.heads(memory)) {
            Units units = heads == null
                    ? null
                    : new Units(image, commonMiss, known).fill(image.sections.withInfo(heads), usesLibdw, onDisk, 0);
            if (units != null && !units.metDamage) {
                onDisk.dropHeads();
                return units;
            }
        }
        // A root may just be longer than its unit's head, and real damage is mended in the whole section.
        DebugSections whole = usesLibdw ? image.withAllUnits(true) : image.sections.withInfo(onDisk.readAll(memory));
        return new Units(image, commonMiss, new HashMap<>()).fill(whole, usesLibdw, null, 0);
    }

    /** Just the unit on disk that has this number, which is all of the .debug_info of {@code alone}. */
    static Units readOne(
            DebugImage image, DebugSections alone, int number, @Nullable Miss commonMiss, Map<Integer, Unit> known)
            throws IOException {
        Units units = new Units(image, commonMiss, known);
        // Mending would change the bytes that the unit's table is built from.
        return UnitHeader.at(alone, 0) == null ? units : units.fill(alone, true, image.sections.unitsOnDisk(), number);
    }

    /** For a .debug_info that cannot be read at all. The line programs still can. */
    static Units none(DebugImage image, String problem) {
        Units units = new Units(image, null, new HashMap<>());
        units.noteDamage(problem);
        return units;
    }

    private Units fill(DebugSections sections, boolean usesLibdw, @Nullable UnitsOnDisk onDisk, int firstNumber)
            throws IOException {
        if (usesLibdw) {
            readRoots(sections, onDisk, firstNumber);
        } else {
            readDirectories(sections);
        }
        return this;
    }

    private void readRoots(DebugSections sections, @Nullable UnitsOnDisk onDisk, int firstNumber) throws IOException {
        UnitChain chain = UnitChain.readAndMend(sections);
        unknownVersion = chain.unknownVersion();
        if (chain.damage() != null) {
            noteDamage(chain.damage());
        }
        if (metDamage && onDisk != null) {
            return;
        }
        long[] roots = new long[chain.units().size()];
        Arrays.setAll(roots, i -> chain.units().get(i).root());
        Records[] parts = new Records[Math.min(Parallel.width(), Math.ceilDiv(roots.length, ROOTS_PER_THREAD))];
        Parallel.forEach(parts.length, part -> {
            int from = (int) ((long) roots.length * part / parts.length);
            int to = (int) (roots.length * (part + 1L) / parts.length);
            try (Handle handle = new Handle(sections)) {
                parts[part] = handle.describe(Arrays.copyOfRange(roots, from, to), ROOT);
            }
        });
        int number = firstNumber;
        for (Records root : parts) {
            for (; root.next(); number++) {
                UnitHeader header = chain.units().get(number - firstNumber);
                header = onDisk == null ? header : header.movedTo(onDisk.start(number), onDisk.end(number));
                add(sections, root, number, header);
            }
        }
    }

    private void noteDamage(String detail) {
        orphanMiss = new Miss(Miss.Reason.DAMAGED_UNIT, detail);
        metDamage = true;
    }

    private void add(DebugSections sections, Records root, int number, UnitHeader header) throws FormatException {
        int tag = root.tag();
        boolean holdsCode = tag == DwTag.COMPILE_UNIT || tag == DwTag.SKELETON_UNIT;
        // libdw would misread a unit whose addresses could not be widened.
        if ((!holdsCode && tag != DwTag.PARTIAL_UNIT && tag != DwTag.TYPE_UNIT)
                || header.encoding().addressSize() < 4) {
            noteDamage("the root entry at offset " + Unsigned.hex(root.id()) + " of .debug_info is damaged");
            return;
        }
        long directory = root.value(COMP_DIR, ValueKind.STRING, 0);
        Skeleton skeleton = skeleton(sections, root, header);
        if (skeleton != null) {
            splitLinks.add(skeleton.link());
        }
        Unit described = new Unit(
                number,
                header,
                root.number(STMT_LIST, RootEntry.NO_PROGRAM),
                directory == 0 ? null : kept(sections.stringAt(directory)),
                !LANGUAGES_WITHOUT_CLASSES.contains(root.number(LANGUAGE, 0)),
                root.number(ADDR_BASE, root.number(GNU_ADDR_BASE, 0)),
                skeleton,
                commonMiss);
        Unit unit = known.computeIfAbsent(number, _ -> described);
        all.add(unit);
        if (root.rangeCount() > 0) {
            for (int i = 0; i < root.rangeCount(); i++) {
                claims.add(root.rangeStart(i), root.rangeEnd(i), ranged.size(), 0);
            }
            ranged.add(unit);
            unit.statesAddresses = true;
        }
        // A version 2 unit can state only one range, so gcc leaves out its other sections.
        if (root.rangeCount() > 0 && header.encoding().version() > 2) {
            rangedPrograms.add(unit.lineProgram);
        } else if (holdsCode && unit.hasLines()) {
            unrangedByProgram.putIfAbsent(unit.lineProgram, unit);
        }
    }

    private byte[] kept(byte[] path) throws FormatException {
        directories.spend(path.length);
        return path;
    }

    private @Nullable Skeleton skeleton(DebugSections sections, Records root, UnitHeader header)
            throws FormatException {
        long name = root.value(DWO_NAME, ValueKind.STRING, root.value(GNU_DWO_NAME, ValueKind.STRING, 0));
        // A skeleton with no line program stands for a clang module.
        if (name == 0 || root.kind(STMT_LIST) == ValueKind.ABSENT) {
            return null;
        }
        SplitFiles.Link link = new SplitFiles.Link(
                root.number(GNU_DWO_ID, header.splitId()),
                sections.stringAt(root.value(COMP_DIR, ValueKind.STRING, 0)),
                kept(sections.stringAt(name)));
        return new Skeleton(
                link,
                root.number(GNU_RANGES_BASE, root.number(RNGLISTS_BASE, 0)),
                root.value(LOW_PC, ValueKind.ADDRESS, 0));
    }

    /** Reads, without libdw, just what line programs need from the roots. */
    private void readDirectories(DebugSections sections) {
        UnitChain chain = UnitChain.readAndMend(sections);
        unknownVersion = chain.unknownVersion();
        metDamage = chain.damage() != null;
        for (UnitHeader header : chain.units()) {
            try {
                directories.requireLeft();
                RootEntry root = RootEntry.read(sections, header);
                byte[] directory = root.directory();
                Unit unit = Unit.ofLines(root.lineProgram(), directory == null ? null : kept(directory), orphanMiss);
                // Type units share their compile unit's program, and name no directory.
                Unit earlier = unrangedByProgram.get(unit.lineProgram);
                if (unit.hasLines() && (earlier == null || earlier.directory == null)) {
                    unrangedByProgram.put(unit.lineProgram, unit);
                }
            } catch (FormatException _) {
                // Its program is still found in the chain of .debug_line, with paths as the program gives them.
                metDamage = true;
            }
        }
    }

    boolean metDamage() {
        return metDamage;
    }

    /** Why units, or names in all of them, are missing; null if none are. */
    @Nullable
    Miss lack() {
        return orphanMiss != null && orphanMiss.reason() != Miss.Reason.NATIVE_ABSENT ? orphanMiss : null;
    }

    /** The units that state their addresses. */
    List<Unit> ranged() {
        return ranged;
    }

    /** A unit for every line program that those do not account for, whose addresses only running it can tell. */
    List<Unit> unranged(DebugSections sections) {
        Map<Long, Unit> units = new LinkedHashMap<>(unrangedByProgram);
        ProgramChain chain = ProgramChain.read(sections);
        if (chain.unknownVersion() != null) {
            unknownVersion = chain.unknownVersion();
        }
        LongList programs = chain.offsets();
        for (int i = 0; i < programs.size(); i++) {
            units.putIfAbsent(programs.get(i), Unit.ofLines(programs.get(i), null, orphanMiss));
        }
        units.keySet().removeAll(rangedPrograms);
        return List.copyOf(units.values());
    }

    /** Names a version of DWARF that was met and is not known; null if there was none. */
    @Nullable
    String unknownVersion() {
        return unknownVersion;
    }

    List<SplitFiles.Link> splitLinks() {
        return splitLinks;
    }

    /** Every unit that has entries, those with no code too. */
    List<Unit> all() {
        return all;
    }
}
