package org.dwarfline.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.Numbering;
import org.dwarfline.internal.unwind.Code;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.RuntimeAddress;
import org.jspecify.annotations.Nullable;

/** What one process has mapped at the time of the record that is being read, with what has been worked out from that. */
final class SampledProcess {
    private static final int PAGE_BITS = 12;

    /** Most addresses come again and again. */
    private static final class Cache {
        final Numbering addresses = new Numbering();
        /** Two for each address, by its kind; -1 until needed. */
        final IntList locations = new IntList();

        final Numbering pages = new Numbering();
        final List<Code> codeOfPage = new ArrayList<>();
    }

    private final AddressSpace space;
    private @Nullable Cache cache;

    SampledProcess(AddressSpace space) {
        this.space = space;
    }

    SampledProcess fork() {
        return new SampledProcess(space.copy());
    }

    void map(Mapping mapping) {
        space.map(AddressSpace.BEGINNING, mapping);
        dropCache();
    }

    void dropCache() {
        cache = null;
    }

    private Cache cache() {
        Cache known = cache;
        if (known == null) {
            known = new Cache();
            cache = known;
        }
        return known;
    }

    int locationAt(long address, boolean isReturn, Locations all) {
        Cache known = cache();
        int number = known.addresses.find(address);
        int location = number < 0 ? -1 : known.locations.get(2 * number + (isReturn ? 1 : 0));
        return location >= 0 ? location : locate(address, isReturn, all, known);
    }

    private int locate(long value, boolean isReturn, Locations all, Cache known) {
        RuntimeAddress address = isReturn ? RuntimeAddress.returningTo(value) : RuntimeAddress.exact(value);
        int location = all.at(space.mappingAt(address, AddressSpace.LATEST).orElse(null), address);
        // Code without frame pointers yields any value as an address, and keeping those would take memory without end.
        if (location != Locations.UNKNOWN) {
            int first = 2 * known.addresses.numberOf(value);
            if (first == known.locations.size()) {
                known.locations.add(-1);
                known.locations.add(-1);
            }
            known.locations.set(first + (isReturn ? 1 : 0), location);
        }
        return location;
    }

    /** Null if nothing is mapped there. */
    @Nullable
    Code codeAt(long address, Function<Mapping, Code> codeOf) {
        Cache known = cache();
        int page = known.pages.find(address >>> PAGE_BITS);
        if (page >= 0) {
            return known.codeOfPage.get(page);
        }
        Code code = space.mappingAt(RuntimeAddress.exact(address), AddressSpace.LATEST)
                .map(codeOf)
                .orElse(null);
        if (code != null) {
            known.pages.numberOf(address >>> PAGE_BITS);
            known.codeOfPage.add(code);
        }
        return code;
    }
}
