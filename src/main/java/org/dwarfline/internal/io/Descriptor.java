package org.dwarfline.internal.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.dwarfline.internal.concurrent.Parallel;
import org.jspecify.annotations.Nullable;

/**
 * The descriptor of one version of a file. The process keeps only so many open: past that, those read longest ago are
 * closed, and opened again when they are next read. Safe for any number of threads.
 *
 * <p>An interrupt closes a {@code FileChannel} for every thread. The asynchronous channel ignores interrupts, and with
 * an executor that runs on the caller it is a plain positional read.
 */
final class Descriptor implements Closeable {
    private static final int MIN_OPEN = 16;
    private static final int MAX_OPEN = 1024;
    private static final int SHARE_OF_LIMIT = 4;

    private static final Set<Descriptor> OPEN = ConcurrentHashMap.newKeySet();

    /** 0 until more than the minimum are open. */
    private static volatile int allowed;

    private final Path path;
    private final FileIdentity identity;
    private @Nullable AsynchronousFileChannel channel;
    private int readers;
    private boolean closed;
    private volatile long lastRead = System.nanoTime();

    Descriptor(Path path, FileIdentity identity) throws IOException {
        this.path = path;
        this.identity = identity;
        channel = open();
        OPEN.add(this);
    }

    private AsynchronousFileChannel open() throws IOException {
        boolean mayPark = OPEN.size() >= MIN_OPEN;
        while (mayPark && OPEN.size() >= allowed()) {
            mayPark = parkOldest();
        }
        return AsynchronousFileChannel.open(path, Set.of(StandardOpenOption.READ), new CallerRuns());
    }

    private static int allowed() {
        if (allowed == 0) {
            try {
                String limits = Files.readString(Path.of("/proc/self/limits"));
                String soft = StringUtils.substringAfter(limits, "Max open files")
                        .strip()
                        .split(" ", 2)[0];
                allowed = Math.clamp(NumberUtils.toLong(soft) / SHARE_OF_LIMIT, MIN_OPEN, MAX_OPEN);
            } catch (IOException _) {
                return MIN_OPEN;
            }
        }
        return allowed;
    }

    /** Returns false if all are being read. */
    private static boolean parkOldest() throws IOException {
        Descriptor oldest = null;
        for (Descriptor each : OPEN) {
            oldest = each.isIdle() && (oldest == null || each.lastRead - oldest.lastRead < 0) ? each : oldest;
        }
        if (oldest != null) {
            oldest.parkIfIdle();
        }
        return oldest != null;
    }

    private synchronized boolean isIdle() {
        return readers == 0;
    }

    private void parkIfIdle() throws IOException {
        AsynchronousFileChannel idle = null;
        synchronized (this) {
            if (readers == 0) {
                idle = channel;
                channel = null;
                OPEN.remove(this);
            }
        }
        if (idle != null) {
            idle.close();
        }
    }

    /** Returns how many bytes it read, or -1 at the end. */
    int read(long position, ByteBuffer target) throws IOException {
        AsynchronousFileChannel current = enter();
        try {
            return Parallel.result((current != null ? current : reopen()).read(target, position));
        } finally {
            if (leave()) {
                parkIfIdle();
            }
        }
    }

    private synchronized @Nullable AsynchronousFileChannel enter() throws IOException {
        if (closed) {
            throw new IOException("the file is closed");
        }
        readers++;
        lastRead = System.nanoTime();
        return channel;
    }

    /** Returns whether it was closed meanwhile. */
    private synchronized boolean leave() {
        readers--;
        return closed;
    }

    private AsynchronousFileChannel reopen() throws IOException {
        identity.requireAt(path);
        AsynchronousFileChannel fresh = open();
        AsynchronousFileChannel kept = null;
        try {
            identity.requireAt(path);
            kept = keep(fresh);
            return kept;
        } finally {
            if (!fresh.equals(kept)) {
                fresh.close();
            }
        }
    }

    /** Another thread may have opened it first. */
    private synchronized AsynchronousFileChannel keep(AsynchronousFileChannel fresh) {
        channel = channel != null ? channel : fresh;
        OPEN.add(this);
        return channel;
    }

    @Override
    public void close() throws IOException {
        synchronized (this) {
            closed = true;
        }
        parkIfIdle();
    }

    private static final class CallerRuns extends ThreadPoolExecutor {
        CallerRuns() {
            super(0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>());
        }

        @Override
        public void execute(Runnable task) {
            task.run();
        }
    }
}
