package org.dwarfline.internal.concurrent;

import java.lang.ref.Cleaner;

/** Frees native memory whose owner was never closed. */
public final class Cleanup {
    private static final Cleaner CLEANER = Cleaner.create();

    private Cleanup() {}

    /** Runs the action once: on request, or when the owner is unreachable. The action must not refer to the owner. */
    public static Cleaner.Cleanable register(Object owner, Runnable action) {
        return CLEANER.register(owner, action);
    }
}
