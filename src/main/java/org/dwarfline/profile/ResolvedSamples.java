package org.dwarfline.profile;

import java.util.List;

/**
 * What the writers work from.
 *
 * @param inputs all have the same types of value
 * @param weightType which of those is the weight
 */
record ResolvedSamples(List<Samples> inputs, int weightType, Locations locations, Modules modules) {
    Samples.ValueType weight() {
        return inputs.getFirst().types.get(weightType);
    }
}
