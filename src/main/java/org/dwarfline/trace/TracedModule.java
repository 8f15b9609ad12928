package org.dwarfline.trace;

import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.Binary;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** A module and the places in it that events have named. All processes that load it share one, wherever they do. */
final class TracedModule {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final int FIRST_SLOTS = 2;

    final ModuleFacts facts;
    final Describer describer;
    /** At the module's {@linkplain ModuleFacts#anchor anchor}. */
    final Mapping mapping;

    /** Open addressing, with the keys in the places: each further array would cost every event a cache miss. */
    private @Nullable Place[] places = new Place[FIRST_SLOTS];

    private int placeCount;

    TracedModule(ModuleFacts facts, FailableFunction<BinaryId, Binary, MissException> search, Describer describer) {
        this.facts = facts;
        this.describer = describer;
        NativeModule module = NativeModule.of(facts.path(), () -> find(facts, search));
        mapping = Mapping.ofImage(module, AddressRange.ofSize(facts.anchor(), facts.size()));
    }

    private static Binary find(ModuleFacts facts, FailableFunction<BinaryId, Binary, MissException> search)
            throws MissException {
        Binary binary = search.apply(new BinaryId(facts.path(), facts.buildId(), facts.debugLink(), null));
        long found = binary.loadedRange().end() - binary.loadedRange().start();
        if (facts.buildId() == null && found != facts.size()) {
            throw new MissException(
                    Miss.Reason.BUILD_ID_DIFFERS,
                    binary + " is another build: it takes " + found + " bytes of memory, not " + facts.size());
        }
        return binary;
    }

    /** The place at a distance from the module's start. {@code onNew} runs if it was not known. */
    Place placeAt(long offset, Place.Use use, Place.Trust trust, Runnable onNew) {
        int slot = slotOf(offset, use, trust);
        Place place = places[slot];
        if (place == null) {
            place = new Place(this, offset, use, trust);
            places[slot] = place;
            if (++placeCount * 2 > places.length) {
                grow();
            }
            onNew.run();
        }
        return place;
    }

    private int slotOf(long offset, Place.Use use, Place.Trust trust) {
        int mask = places.length - 1;
        for (int slot = (int) ((offset * GOLDEN_RATIO) >>> 33) & mask; ; slot = (slot + 1) & mask) {
            Place place = places[slot];
            if (place == null || (place.offset == offset && place.use == use && place.trust == trust)) {
                return slot;
            }
        }
    }

    private void grow() {
        @Nullable Place[] old = places;
        places = new Place[4 * old.length];
        for (Place place : old) {
            if (place != null) {
                places[slotOf(place.offset, place.use, place.trust)] = place;
            }
        }
    }

    void forgetPlaces() {
        places = new Place[FIRST_SLOTS];
        placeCount = 0;
    }
}
