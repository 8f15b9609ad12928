package org.dwarfline.internal.concurrent;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A parallel loop on the caller's thread and short-lived helpers. There is no pool, so no thread outlives a call and
 * the host's common pool is never blocked.
 */
public final class Parallel {

    private static final int MIN_SLICE_SIZE = 4;
    private static final long ALONE_NANOS = 1_000_000;

    private Parallel() {}

    /** Enough slices of so many tasks to even out the threads' loads, and few enough that two rarely need one unit. */
    public static int sliceCount(int count) {
        return Math.clamp(count / MIN_SLICE_SIZE, 1, 16 * width());
    }

    /** For many short tasks, which run in slices of neighbours. Threads start only if it proves long enough to pay for them. */
    public static <E extends Exception> void forEachIfWorthwhile(int count, FailableIntConsumer<E> task) throws E {
        int done = 0;
        for (long start = System.nanoTime(); done < count && System.nanoTime() - start < ALONE_NANOS; ) {
            task.accept(done++);
        }
        int first = done;
        long left = (long) count - done;
        int slices = left == 0 ? 0 : sliceCount(count - done);
        forEach(slices, slice -> {
            for (int i = (int) (left * slice / slices), end = (int) (left * (slice + 1) / slices); i < end; i++) {
                task.accept(first + i);
            }
        });
    }

    public static int width() {
        return Runtime.getRuntime().availableProcessors();
    }

    /**
     * Runs the task for each index below {@code count}, starting them in order. Returns or throws only when no task
     * is running, even if interrupted, because tasks may be using memory that the caller frees next.
     */
    public static <E extends Exception> void forEach(int count, FailableIntConsumer<E> task) throws E {
        AtomicInteger next = new AtomicInteger();
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        Runnable loop = () -> {
            try {
                for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
                    task.accept(index);
                }
            } catch (Exception | Error e) {
                failure.compareAndSet(null, e);
                next.set(count);
            }
        };
        List<Thread> helpers = new ArrayList<>();
        try {
            int threads = count > 1 ? Math.min(count, width()) : 1;
            for (int i = 1; i < threads; i++) {
                helpers.add(start(loop));
            }
            loop.run();
        } finally {
            helpers.forEach(helper -> join(helper, Long.MAX_VALUE));
        }
        if (failure.get() instanceof Throwable thrown) { // A task throws nothing checked but E.
            throw ExceptionUtils.asRuntimeException(thrown);
        }
    }

    /** Starts a daemon thread. */
    public static Thread start(Runnable work) {
        Thread thread = new Thread(work, "dwarfline");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Waits for the thread, and says whether it ended in time. An interrupt is kept for the caller to see. */
    public static boolean join(Thread thread, long nanos) {
        boolean interrupted = false;
        for (long start = System.nanoTime(); thread.isAlive() && System.nanoTime() - start < nanos; ) {
            try {
                thread.join(Duration.ofNanos(nanos - (System.nanoTime() - start)));
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return !thread.isAlive();
    }

    /** Sleeps. An interrupt is kept for the caller to see. */
    public static void pause(Duration time) {
        boolean interrupted = false;
        for (long end = System.nanoTime() + time.toNanos(); end - System.nanoTime() > 0; ) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(end - System.nanoTime());
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits for work that throws nothing checked but an {@link IOException}. */
    public static <T> T result(Future<T> work) throws IOException {
        try {
            return work.get();
        } catch (ExecutionException e) {
            throw ExceptionUtils.asRuntimeException(e.getCause());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }
}
