package org.dwarfline.process;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What was mapped at one run of addresses, over time. */
final class Timeline {
    /**
     * What holds from its time on, until the next.
     *
     * @param serial grows with each change that is made, and so orders those of one time
     * @param mapping null for a gap
     */
    record Change(long time, long serial, @Nullable Mapping mapping) {
        boolean isBefore(Change other) {
            return time != other.time ? time < other.time : serial < other.serial;
        }
    }

    private final List<Change> changes;

    Timeline() {
        changes = new ArrayList<>(1);
    }

    Timeline(Timeline original) {
        changes = new ArrayList<>(original.changes);
    }

    /** Of changes at the same time, the last that was made holds. */
    void add(Change change) {
        int count = countUpTo(change.time());
        if (count > 0 && changes.get(count - 1).time() == change.time()) {
            changes.set(count - 1, change);
        } else {
            changes.add(count, change);
        }
    }

    void addAll(Timeline other) {
        other.changes.forEach(this::add);
    }

    /** The change that holds at a time; null before the first. */
    @Nullable
    Change at(long time) {
        int count = countUpTo(time);
        return count == 0 ? null : changes.get(count - 1);
    }

    /** Keeps the change that holds at the time only if it still matters. */
    void forgetBefore(long time, boolean keepsCurrent) {
        changes.subList(0, Math.max(0, countUpTo(time) - (keepsCurrent ? 1 : 0)))
                .clear();
    }

    boolean isSameAs(Timeline other) {
        return changes.equals(other.changes);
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
