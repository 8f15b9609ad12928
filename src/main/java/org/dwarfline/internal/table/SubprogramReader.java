package org.dwarfline.internal.table;

import java.io.IOException;
import org.dwarfline.dwarf.DwAt;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.Numbering;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.shim.Handle;
import org.dwarfline.internal.shim.Query;
import org.dwarfline.internal.shim.Records;
import org.dwarfline.internal.shim.ValueKind;
import org.dwarfline.internal.symbol.Demangling;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/**
 * Reads the names and declarations of functions. Each may be on the entry itself, its abstract origin or its
 * specification, in any unit; all entries at one distance are read in one native call.
 */
final class SubprogramReader {
    private static final Query DECLARATION = Query.reading(
            DwAt.LINKAGE_NAME,
            DwAt.NAME,
            DwAt.DECL_FILE,
            DwAt.DECL_LINE,
            DwAt.MIPS_LINKAGE_NAME,
            DwAt.ABSTRACT_ORIGIN,
            DwAt.SPECIFICATION);
    // The first four are both slots of the query and fields of an entry's facts.
    private static final int LINKAGE_NAME = 0;
    private static final int NAME = 1;
    private static final int DECL_FILE = 2;
    private static final int DECL_LINE = 3;
    private static final int MIPS_LINKAGE_NAME = 4;
    private static final int ABSTRACT_ORIGIN = 5;
    private static final int SPECIFICATION = 6;

    private static final int UNIT_FIELD = 4;
    private static final int ORIGIN_FIELD = 5;
    private static final int FIELDS = 6;
    private static final long ABSENT = -1;
    /** In bytes, without its names. */
    private static final int SUBPROGRAM_SIZE = 200;

    private final DebugImage image;

    private final Numbering entries = new Numbering();
    private final LongList facts = new LongList();
    private final ForeignFiles foreignFiles;
    private boolean metUnreadable;
    /** Of the functions that the image has not been told of. */
    private long footprint;

    private long nameFootprint;

    SubprogramReader(DebugImage image) {
        this.image = image;
        foreignFiles = new ForeignFiles(image);
    }

    /** Starts a new set of requests. */
    void clear() {
        entries.clear();
        facts.truncate(0);
        metUnreadable = false;
    }

    /** Asks for the function of an entry, and returns its index in what {@link #read} returns. */
    int request(long id) {
        return entries.numberOf(id);
    }

    Subprogram readOne(Entries source, long id, UnitFiles files) throws IOException {
        clear();
        request(id);
        return read(source, files)[0];
    }

    Subprogram[] read(Entries source, UnitFiles files) throws IOException {
        Subprogram[] subprograms = new Subprogram[entries.size()];
        for (int hops = 0; hops <= Handle.MAX_ORIGIN_CHAIN_LENGTH && described() < entries.size(); hops++) {
            describeNewEntries(source);
        }
        for (int entry = 0; entry < subprograms.length; entry++) {
            subprograms[entry] = subprogram(entry, source, files);
        }
        image.countSubprograms(footprint, nameFootprint);
        footprint = 0;
        nameFootprint = 0;
        return subprograms;
    }

    /** Whether some name or origin was damaged, or was in another file. */
    boolean metUnreadable() {
        return metUnreadable;
    }

    private int described() {
        return facts.size() / FIELDS;
    }

    private void describeNewEntries(Entries source) throws IOException {
        int first = described();
        long[] ids = new long[entries.size() - first];
        for (int i = 0; i < ids.length; i++) {
            ids[i] = entries.key(first + i);
        }
        Records entry = source.describe(ids, DECLARATION);
        while (entry.next()) {
            addFacts(entry);
        }
    }

    private void addFacts(Records entry) {
        facts.add(
                entry.value(LINKAGE_NAME, ValueKind.STRING, entry.value(MIPS_LINKAGE_NAME, ValueKind.STRING, ABSENT)));
        facts.add(entry.value(NAME, ValueKind.STRING, ABSENT));
        facts.add(entry.number(DECL_FILE, ABSENT));
        facts.add(entry.number(DECL_LINE, ABSENT));
        facts.add(entry.unit());
        long origin = entry.value(
                ABSTRACT_ORIGIN, ValueKind.REFERENCE, entry.value(SPECIFICATION, ValueKind.REFERENCE, ABSENT));
        facts.add(origin == ABSENT ? ABSENT : entries.numberOf(origin));
        metUnreadable |= entry.tag() == 0;
        for (int slot = 0; slot <= SPECIFICATION; slot++) {
            metUnreadable |= entry.kind(slot) == ValueKind.UNREADABLE;
        }
    }

    /** The nearest entry, along the origins, that has the field; or ABSENT. */
    private long holder(int entry, int field) {
        long at = entry;
        for (int hops = 0; hops <= Handle.MAX_ORIGIN_CHAIN_LENGTH && at != ABSENT && at < described(); hops++) {
            if (fact(at, field) != ABSENT) {
                return at;
            }
            at = fact(at, ORIGIN_FIELD);
        }
        return ABSENT;
    }

    private long fact(long entry, int field) {
        return entry == ABSENT ? ABSENT : facts.get((int) entry * FIELDS + field);
    }

    private Subprogram subprogram(int entry, Entries source, UnitFiles files) throws FormatException {
        long plainName = fact(holder(entry, NAME), NAME);
        long linkageName = fact(holder(entry, LINKAGE_NAME), LINKAGE_NAME);
        int line = (int) Math.max(0, fact(holder(entry, DECL_LINE), DECL_LINE));
        Text file = declarationFile(holder(entry, DECL_FILE), source, files);
        long bestName = linkageName != ABSENT ? linkageName : plainName;
        Demangling demangling = plainName == ABSENT ? Demangling.SYMBOL : Demangling.FUNCTION;
        boolean isLasting = source.isLasting(bestName);
        Text copied = isLasting ? null : name(bestName, source, demangling);
        Object key = copied != null ? copied : (Object) (isLasting ? bestName : ABSENT);
        Subprogram known = image.subprograms.get(key);
        if (known != null && known.declarationLine() == line && isSame(known.declarationFile(), file)) {
            return known;
        }
        Text best = copied != null ? copied : name(bestName, source, demangling);
        Text plain = linkageName == ABSENT ? best : name(plainName, source, demangling);
        long nameBytes = (best == null ? 0L : best.length()) + (plain == null ? 0 : plain.length());
        image.allowance.spend(nameBytes);
        Subprogram subprogram = new Subprogram(best, plain, file, line);
        image.subprograms.put(key, subprogram);
        footprint += SUBPROGRAM_SIZE + nameBytes;
        nameFootprint += nameBytes;
        return subprogram;
    }

    @SuppressWarnings("ReferenceEquality") // Equal paths are one object.
    private static boolean isSame(@Nullable Text path, @Nullable Text other) {
        return path == other;
    }

    private static @Nullable Text name(long pointer, Entries source, Demangling demangling) {
        byte[] bytes = pointer == ABSENT ? new byte[0] : source.sections().stringAt(pointer);
        return bytes.length == 0 ? null : Text.name(bytes, demangling);
    }

    /** A file number belongs to the line program of the unit that holds the attribute. */
    private @Nullable Text declarationFile(long holder, Entries source, UnitFiles files) {
        long holderUnit = fact(holder, UNIT_FIELD);
        if (holder == ABSENT || (holderUnit != source.unit() && source.isSplit())) {
            return null;
        }
        return (holderUnit == source.unit() ? files : foreignFiles.of(holderUnit, source.sections()))
                .path(fact(holder, DECL_FILE));
    }
}
