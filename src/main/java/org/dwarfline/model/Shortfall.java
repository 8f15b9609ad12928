package org.dwarfline.model;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The addresses in one module that got no line.
 *
 * @param miss why the first of them got none
 */
public record Shortfall(String module, long count, Miss miss) {
    /** Counts them. For one thread at a time. */
    public static final class Tally {
        /** Further modules share one count, so that memory stays bounded. */
        private static final int MAX_MODULES = 1000;

        private final Map<String, Shortfall> byModule = new LinkedHashMap<>();

        public void add(Shortfall more) {
            String module =
                    byModule.size() < MAX_MODULES || byModule.containsKey(more.module) ? more.module : "other modules";
            Shortfall known = byModule.getOrDefault(module, new Shortfall(module, 0, more.miss));
            byModule.put(module, new Shortfall(module, known.count + more.count, known.miss));
        }

        /** In the order that they first fell short. */
        public List<Shortfall> all() {
            return List.copyOf(byModule.values());
        }
    }

    /** One line, in which the addresses are called by this noun, such as "frame". */
    public String describe(String noun) {
        return module + ": " + count + " " + noun + (count == 1 ? " has" : "s have") + " no line: " + miss;
    }
}
