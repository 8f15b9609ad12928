package org.dwarfline.internal.concurrent;

import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is made on first use, and made again at the pace of {@link Retry} until it is final. */
public final class Expiring<T> {
    private record Made<T>(T value, boolean isFinal, long time) {}

    private final Supplier<T> maker;
    private final Predicate<T> isFinal;
    private volatile @Nullable Made<T> made;

    public Expiring(Supplier<T> maker, Predicate<T> isFinal) {
        this.maker = maker;
        this.isFinal = isFinal;
    }

    public T get() {
        Made<T> known = made;
        return known != null && holds(known) ? known.value : make();
    }

    private static boolean holds(Made<?> known) {
        return known.isFinal || !Retry.isDue(known.time);
    }

    /** Threads that want it meanwhile wait for the one result. */
    private synchronized T make() {
        Made<T> known = made;
        if (known == null || !holds(known)) {
            T value = maker.get();
            known = new Made<>(value, isFinal.test(value), System.nanoTime());
            made = known;
        }
        return known.value;
    }

    public void expire() {
        made = null;
    }
}
