package org.dwarfline.internal.locate;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.BooleanSupplier;

/** The searches for one binary's debug files that found nothing, kept to be made again. Safe for any number of threads. */
public final class MissingFiles {
    /** Of thousands of missing split units, a few tell whether they have been installed. */
    private static final int MAX_REPEATED = 32;

    private final SequencedMap<Object, BooleanSupplier> searches = new LinkedHashMap<>();
    private volatile boolean isLacking;

    /** The search verifies what it finds, and loads nothing. */
    synchronized void add(Object file, BooleanSupplier search) {
        searches.putFirst(file, search);
        isLacking = true;
    }

    public boolean isLacking() {
        return isLacking;
    }

    /** Repeats the searches that have waited longest, or were last wanted. */
    public boolean findsMore() {
        return nextTurn().stream().anyMatch(BooleanSupplier::getAsBoolean);
    }

    private synchronized List<BooleanSupplier> nextTurn() {
        List<BooleanSupplier> turn = new ArrayList<>();
        while (turn.size() < Math.min(MAX_REPEATED, searches.size())) {
            Map.Entry<Object, BooleanSupplier> first = searches.firstEntry();
            searches.putLast(first.getKey(), first.getValue());
            turn.add(first.getValue());
        }
        return turn;
    }
}
