package org.dwarfline.dwarf;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.Numbering;
import org.dwarfline.internal.io.ExpansionLimit;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.shim.Handle;
import org.dwarfline.internal.shim.Query;
import org.dwarfline.internal.shim.Records;
import org.dwarfline.internal.shim.ValueKind;

/** The entries of a file by name, with what encloses each. */
final class NameIndex {
    private static final Query NAMED = Query.reading(DwAt.NAME, DwAt.SPECIFICATION, DwAt.ABSTRACT_ORIGIN)
            .keeping(
                    DwTag.SUBPROGRAM,
                    DwTag.MEMBER,
                    DwTag.VARIABLE,
                    DwTag.TYPEDEF,
                    DwTag.ENUMERATOR,
                    DwTag.STRUCTURE_TYPE,
                    DwTag.CLASS_TYPE,
                    DwTag.NAMESPACE,
                    DwTag.BASE_TYPE,
                    DwTag.ENUMERATION_TYPE,
                    DwTag.UNION_TYPE,
                    DwTag.MODULE)
            .skipping(DwTag.INLINED_SUBROUTINE, DwTag.SUBROUTINE_TYPE);
    private static final int NONE = -1;

    /** Entries are numbered in the order they are read. These lists go by that number. */
    private final Numbering ids = new Numbering();

    private final IntList parents = new IntList();
    private final IntList names = new IntList();
    /** Pairs: an entry with no name of its own, and the id of the entry that it completes. */
    private final LongList completions = new LongList();

    private final ExpansionLimit allowance;
    private final Numbering pointers = new Numbering();
    private final IntList namesOfPointers = new IntList();
    private final Map<String, Integer> nameNumbers = new HashMap<>();
    private final List<IntList> entriesOfNames = new ArrayList<>();

    NameIndex(Handle handle, DebugSections sections) throws FormatException {
        allowance = new ExpansionLimit(sections.size());
        addUnits(handle, sections, 0);
        if (sections.supplement() != null) {
            addUnits(handle, sections, Handle.IN_SUPPLEMENT);
        }
        // An out-of-line copy refers to an abstract instance, which refers to a declaration.
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < completions.size(); i += 2) {
                inherit((int) completions.get(i), ids.find(completions.get(i + 1)));
            }
        }
    }

    private void addUnits(Handle handle, DebugSections sections, long first) throws FormatException {
        for (Handle.Unit unit = handle.unitAt(first); unit != null; unit = handle.unitAt(unit.next())) {
            Records entry = handle.flatten(unit.root(), NAMED);
            // Pairs of depth and entry.
            IntList open = new IntList();
            while (entry.next()) {
                while (open.size() > 0 && open.get(open.size() - 2) >= entry.shallowest()) {
                    open.truncate(open.size() - 2);
                }
                int number = add(entry, open.size() == 0 ? NONE : open.get(open.size() - 1), sections);
                open.add(entry.depth());
                open.add(number);
            }
        }
    }

    private int add(Records entry, int parent, DebugSections sections) throws FormatException {
        int number = ids.numberOf(entry.id());
        parents.add(parent);
        names.add(NONE);
        long pointer = entry.value(0, ValueKind.STRING, 0);
        long origin = entry.value(1, ValueKind.REFERENCE, entry.value(2, ValueKind.REFERENCE, NONE));
        if (pointer != 0) {
            name(number, nameAt(pointer, sections));
        } else if (origin != NONE) {
            completions.add(number);
            completions.add(origin);
        }
        return number;
    }

    private int nameAt(long pointer, DebugSections sections) throws FormatException {
        int known = pointers.numberOf(pointer);
        if (known == namesOfPointers.size()) {
            byte[] name = sections.stringAt(pointer);
            allowance.spend(name.length);
            namesOfPointers.add(nameNumbers.computeIfAbsent(new String(name, StandardCharsets.UTF_8), first -> {
                entriesOfNames.add(new IntList());
                return entriesOfNames.size() - 1;
            }));
        }
        return namesOfPointers.get(known);
    }

    private void name(int entry, int name) {
        names.set(entry, name);
        entriesOfNames.get(name).add(entry);
    }

    private void inherit(int entry, int origin) {
        if (origin != NONE && names.get(entry) == NONE && names.get(origin) != NONE) {
            name(entry, names.get(origin));
            parents.set(entry, parents.get(origin));
        }
    }

    /** The ids of the entries of this name, which may start with some of its scopes. */
    List<Long> find(String name) {
        List<String> parts = split(name);
        Integer ownName = nameNumbers.get(parts.get(parts.size() - 1));
        if (ownName == null) {
            return List.of();
        }
        IntList candidates = entriesOfNames.get(ownName);
        List<Long> found = new ArrayList<>();
        for (int i = 0; i < candidates.size(); i++) {
            if (isWithin(candidates.get(i), parts)) {
                found.add(ids.key(candidates.get(i)));
            }
        }
        found.sort(null);
        return found;
    }

    private boolean isWithin(int entry, List<String> parts) {
        int scope = entry;
        for (int i = parts.size() - 2; i >= 0; i--) {
            scope = namedParent(scope);
            boolean isGlobal = i == 0 && parts.get(0).isEmpty();
            if (isGlobal
                    ? scope != NONE
                    : scope == NONE || names.get(scope) != nameNumbers.getOrDefault(parts.get(i), NONE)) {
                return false;
            }
        }
        return true;
    }

    /** Anonymous namespaces and types are passed through. An entry with no name keeps its parent, so this ends. */
    private int namedParent(int entry) {
        int parent = parents.get(entry);
        while (parent != NONE && names.get(parent) == NONE) {
            parent = parents.get(parent);
        }
        return parent;
    }

    /** At each "::" that is outside template arguments. */
    private static List<String> split(String name) {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i < name.length(); i++) {
            depth += name.charAt(i) == '<' ? 1 : name.charAt(i) == '>' ? -1 : 0;
            if (depth == 0 && i >= start && name.startsWith("::", i)) {
                parts.add(name.substring(start, i));
                start = i + 2;
            }
        }
        parts.add(name.substring(start));
        return parts;
    }
}
