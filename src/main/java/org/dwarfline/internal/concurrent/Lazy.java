package org.dwarfline.internal.concurrent;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value made on first use, and read with no lock from then on. */
public final class Lazy<T> {
    private final Supplier<T> maker;
    private volatile @Nullable T value;

    public Lazy(Supplier<T> maker) {
        this.maker = maker;
    }

    public T get() {
        T made = value;
        return made != null ? made : make();
    }

    /** Drops the value, which is made again on its next use. Whoever has it may go on using it. */
    public void forget() {
        value = null;
    }

    private synchronized T make() {
        T made = value;
        if (made == null) {
            made = maker.get();
            value = made;
        }
        return made;
    }
}
