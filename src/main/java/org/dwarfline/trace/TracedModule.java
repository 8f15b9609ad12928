package org.dwarfline.trace;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.Binary;
import org.dwarfline.internal.collect.Numbering;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** A module and the places in it that events have named. All processes that load it share one, wherever they do. */
final class TracedModule {
    final ModuleFacts facts;
    final Describer describer;
    /** At the module's {@linkplain ModuleFacts#anchor anchor}. */
    final Mapping mapping;

    private final List<Place> places = new ArrayList<>(0);
    private @Nullable Numbering placeNumbers;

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
        if (placeNumbers == null) {
            placeNumbers = new Numbering();
        }
        int number = placeNumbers.numberOf(Place.key(offset, use, trust));
        if (number < places.size()) {
            return places.get(number);
        }
        Place place = new Place(this, offset, use, trust);
        places.add(place);
        onNew.run();
        return place;
    }

    void forgetPlaces() {
        places.clear();
        placeNumbers = null;
    }
}
