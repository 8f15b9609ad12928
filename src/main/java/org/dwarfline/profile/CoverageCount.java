package org.dwarfline.profile;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Shortfall;
import org.jspecify.annotations.Nullable;

/** Counts the samples whose frames fall short, in all and by module. */
final class CoverageCount {
    private static final class ShortModule {
        final String name;
        final Miss miss;
        long samples;
        /** A stack counts once, however often it passes through. */
        long lastStack = -1;

        ShortModule(String name, Miss miss) {
            this.name = name;
            this.miss = miss;
        }
    }

    private final Map<String, ShortModule> modules = new HashMap<>();
    /** By location. */
    private final @Nullable ShortModule[] shortIn;

    private final boolean[] isNamed;
    private long stacksSeen;
    private long samples;
    private long named;
    private long fullyResolved;

    private CoverageCount(Locations locations) {
        shortIn = new ShortModule[locations.size()];
        isNamed = new boolean[locations.size()];
        for (int i = 0; i < locations.size(); i++) {
            Location location = locations.get(i);
            Miss miss = location.shortfall();
            isNamed[i] = Location.isNamed(location.frames());
            shortIn[i] = miss == null
                    ? null
                    : modules.computeIfAbsent(location.moduleName(), name -> new ShortModule(name, miss));
        }
    }

    static Profile.Coverage of(ResolvedSamples resolved) {
        CoverageCount count = new CoverageCount(resolved.locations());
        for (Samples input : resolved.inputs()) {
            for (int stack = 0; stack < input.stacks.size(); stack++) {
                count.add(input.stacks, stack, input.count(stack));
            }
        }
        Shortfall.Tally worstFirst = new Shortfall.Tally();
        count.modules.values().stream()
                .filter(module -> module.samples > 0)
                .sorted(Comparator.comparingLong((ShortModule module) -> -module.samples)
                        .thenComparing(module -> module.name))
                .forEach(module -> worstFirst.add(new Shortfall(module.name, module.samples, module.miss)));
        return new Profile.Coverage(count.samples, count.named, count.fullyResolved, worstFirst.all());
    }

    private void add(StackTable stacks, int stack, long count) {
        boolean hasNames = true;
        boolean isWhole = true;
        for (int i = stacks.depth(stack) - 1; i >= 0; i--) {
            int location = stacks.item(stack, i);
            ShortModule module = shortIn[location];
            hasNames &= isNamed[location];
            if (module != null && module.lastStack != stacksSeen) {
                module.lastStack = stacksSeen;
                module.samples += count;
                isWhole = false;
            }
        }
        stacksSeen++;
        samples += count;
        named += hasNames ? count : 0;
        fullyResolved += hasNames && isWhole ? count : 0;
    }
}
