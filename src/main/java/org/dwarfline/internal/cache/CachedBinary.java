package org.dwarfline.internal.cache;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.resolve.Resolver;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.jspecify.annotations.Nullable;

/** A binary's answers, which may be evicted from memory between uses and are then read again. Safe for any threads. */
public final class CachedBinary {

    /** The budget hears of growth in steps of this size, so that most look-ups need not tell it. */
    private static final long STEP = 1 << 16;

    private final String name;

    private final MemoryBudget budget;
    private final @Nullable FileOrigin origin;
    /** Held while reading, which the budget must not wait for. */
    private final Object reading = new Object();

    private volatile @Nullable Resolver answers;
    private volatile boolean closed;
    private volatile long reported;
    private int pins;

    /** The budget's epoch. */
    volatile long lastUse;

    /** With no origin, it is never evicted. */
    public CachedBinary(String name, Resolver opened, @Nullable FileOrigin origin, MemoryBudget budget) {
        this.name = name;
        this.origin = origin;
        this.budget = budget;

        answers = opened;
    }

    /** Call it once, when the owner can close this. */
    public void moveIn() {
        budget.noteLoad();
        noteUse(answers);
    }

    /** Takes no lock, unless the answers are evicted meanwhile. */
    public Resolution resolve(long address) {
        Resolver current = answers;
        try {
            if (current != null) {
                Resolution resolution = current.resolve(address);
                noteUse(current);
                return resolution;
            }
        } catch (IllegalStateException e) {
            // Closed answers refuse to read more. Asking again tells an eviction from a close.
        }
        try {
            return ask(pinned -> pinned.resolve(address));
        } catch (UncheckedIOException e) {
            return lost(e);
        }
    }

    public static Resolution lost(UncheckedIOException e) {
        return Resolution.missed(new Miss(Miss.Reason.NO_BINARY, String.valueOf(e.getMessage())));
    }

    /** The answers are not evicted while the question is being answered. */
    public <T, E extends Exception> T ask(FailableFunction<Resolver, T, E> question) throws E {
        synchronized (this) {
            pins++;
        }
        Resolver current = null;
        try {
            current = present();
            return question.apply(current);
        } finally {
            synchronized (this) {
                pins--;
            }
            noteUse(current);
        }
    }

    private Resolver present() {
        Resolver current = answers;
        if (current != null) {
            return current;
        }
        synchronized (reading) {
            requireOpen();
            current = answers;
            return current == null ? readAgain() : current;
        }
    }

    private Resolver readAgain() {
        Resolver fresh;
        try {
            fresh = Objects.requireNonNull(origin).read();
        } catch (IOException e) {
            throw new UncheckedIOException(
                    name + " was evicted from memory, and cannot be read again: "
                            + FileSource.failure(name, e).getReason(),
                    e);
        }
        budget.noteLoad();
        synchronized (this) {
            if (!closed) {
                answers = fresh;
                return fresh;
            }
        }
        fresh.close();
        throw closedException();
    }

    private void noteUse(@Nullable Resolver used) {
        if (used != null && (reported == 0 || used.footprint() - reported > STEP)) {
            reported = used.footprint();
            budget.resize(this);
        }
        long now = budget.epoch;
        if (lastUse != now) {
            lastUse = now;
        }
    }

    /** 0 if it is evicted or closed. */
    long size() {
        Resolver current = answers;
        reported = current == null ? 0 : current.footprint();
        return reported;
    }

    boolean canReload() {
        return origin != null && origin.isIntact();
    }

    /** Returns false if it is in use. */
    boolean evict() {
        Resolver evicted;
        synchronized (this) {
            if (pins > 0) {
                return false;
            }
            evicted = answers;
            answers = null;
            reported = 0;
        }
        if (evicted != null) {
            evicted.close();
        }
        return true;
    }

    public boolean isClosed() {
        return closed;
    }

    public void requireOpen() {
        if (closed) {
            throw closedException();
        }
    }

    private IllegalStateException closedException() {
        return new IllegalStateException(name + " is closed");
    }

    public void close() {
        Resolver dropped;
        synchronized (this) {
            closed = true;
            dropped = answers;
            answers = null;
        }
        if (dropped != null) {
            dropped.close();
        }
        budget.resize(this);
    }
}
