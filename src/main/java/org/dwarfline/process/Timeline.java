package org.dwarfline.process;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What was mapped at one run of addresses, over time. */
final class Timeline {
    /** From its time on, until the next. A null mapping is a gap. */
    private record Change(long time, @Nullable Mapping mapping) {}

    private final List<Change> changes;

    Timeline() {
        changes = new ArrayList<>(1);
    }

    Timeline(Timeline original) {
        changes = new ArrayList<>(original.changes);
    }

    /** Of changes at the same time, the last that was made holds. */
    void set(long time, @Nullable Mapping mapping) {
        changes.add(countUpTo(time), new Change(time, mapping));
    }

    @Nullable
    Mapping at(long time) {
        int count = countUpTo(time);
        return count == 0 ? null : changes.get(count - 1).mapping();
    }

    void forgetBefore(long time) {
        int count = countUpTo(time);
        changes.subList(0, at(time) == null ? count : count - 1).clear();
    }

    boolean isEmpty() {
        return changes.isEmpty();
    }

    private int countUpTo(long time) {
        int low = 0;
        for (int high = changes.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (changes.get(middle).time() <= time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
