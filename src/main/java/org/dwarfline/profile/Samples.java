package org.dwarfline.profile;

import java.util.List;
import org.dwarfline.internal.collect.IntList;
import org.jspecify.annotations.Nullable;

/** The samples of one input, summed by stack. A stack lists numbers of {@link Locations}, innermost first. */
final class Samples {
    /** What a sample's value measures, in pprof's words. */
    record ValueType(String name, String unit) {
        static final ValueType SAMPLES = new ValueType("samples", "count");

        @Override
        public String toString() {
            return name + "/" + unit;
        }
    }

    final List<ValueType> types;
    /** Which value is the weight, unless the user chooses. */
    final int defaultType;

    final StackTable stacks;

    /** What they were read from, if that is to be written back. */
    @Nullable
    PprofSource source;

    Samples(List<ValueType> types, int defaultType) {
        this.types = types;
        this.defaultType = defaultType;
        stacks = new StackTable(1 + types.size());
    }

    /** Adds so many samples, whose values add up to these: one for each type. */
    void add(IntList stack, long count, long... values) {
        if (stack.size() == 0) {
            stack.add(Locations.UNKNOWN);
        }
        int number = stacks.numberOf(stack);
        stacks.add(number, 0, count);
        for (int type = 0; type < values.length; type++) {
            stacks.add(number, 1 + type, values[type]);
        }
    }

    long count(int stack) {
        return stacks.sum(stack, 0);
    }

    long value(int stack, int type) {
        return stacks.sum(stack, 1 + type);
    }
}
