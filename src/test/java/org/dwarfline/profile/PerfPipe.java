package org.dwarfline.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Writes a recording in perf's pipe format, from linux/perf_event.h, for what cannot be recorded at will. */
final class PerfPipe {
    static final int KERNEL = 1;
    static final int USER = 2;
    static final long KERNEL_CONTEXT = -128;
    static final long USER_CONTEXT = -512;

    private static final long IP_TID_TIME_CALLCHAIN_PERIOD = 1 | 2 | 4 | 32 | 256;
    private static final long BRANCH_STACK = 1 << 11;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final ByteOrder order;
    private final boolean hasBranches;

    PerfPipe(ByteOrder order, boolean hasBranches) {
        this.order = order;
        this.hasBranches = hasBranches;
        bytes.write(body().putLong(0x32454c4946524550L).putLong(16).array(), 0, 16);
        long sampleIdAll = order == ByteOrder.LITTLE_ENDIAN ? 1L << 18 : 1L << 45;
        add(
                64,
                0,
                body().putInt(1)
                        .putInt(96)
                        .putLong(0)
                        .putLong(1)
                        .putLong(IP_TID_TIME_CALLCHAIN_PERIOD | (hasBranches ? BRANCH_STACK : 0))
                        .putLong(0)
                        .putLong(sampleIdAll)
                        .position(96));
    }

    PerfPipe() {
        this(ByteOrder.LITTLE_ENDIAN, false);
    }

    private ByteBuffer body() {
        return ByteBuffer.allocate(1024).order(order);
    }

    private PerfPipe add(int type, int flags, ByteBuffer body) {
        bytes.write(
                body().putInt(type)
                        .putShort((short) flags)
                        .putShort((short) (8 + body.position()))
                        .array(),
                0,
                8);
        bytes.write(body.array(), body.arrayOffset(), body.position());
        return this;
    }

    private PerfPipe addTimed(int type, int flags, ByteBuffer body, long time) {
        return add(
                type,
                flags,
                body.position((body.position() + 7) & -8).putLong(0).putLong(time));
    }

    PerfPipe mmap(long time, int mode, int pid, long start, long size, long offset, Object path) {
        return addTimed(
                1,
                mode,
                body().putInt(pid)
                        .putInt(pid)
                        .putLong(start)
                        .putLong(size)
                        .putLong(offset)
                        .put((path + "\0").getBytes(UTF_8)),
                time);
    }

    PerfPipe fork(long time, int pid, int parent) {
        return addTimed(
                7,
                0,
                body().putInt(pid).putInt(parent).putInt(pid).putInt(parent).putLong(time),
                time);
    }

    PerfPipe exec(long time, int pid) {
        return addTimed(3, 1 << 13, body().putInt(pid).putInt(pid).putLong(0), time);
    }

    PerfPipe lost(long count) {
        return addTimed(2, 0, body().putLong(0).putLong(count), 1);
    }

    /** The chain starts with a context. */
    PerfPipe sample(long time, int pid, long period, long... chain) {
        ByteBuffer body = body().putLong(chain[1])
                .putInt(pid)
                .putInt(pid)
                .putLong(time)
                .putLong(period)
                .putLong(chain.length);
        Arrays.stream(chain).forEach(body::putLong);
        if (hasBranches) {
            body.putLong(1).putLong(chain[1]).putLong(chain[1]).putLong(0);
        }
        return add(9, chain[0] == KERNEL_CONTEXT ? KERNEL : USER, body);
    }

    PerfPipe endRound() {
        return add(68, 0, body());
    }

    byte[] bytes() {
        return bytes.toByteArray();
    }

    Path writeIn(Path folder) throws IOException {
        return Files.write(folder.resolve("perf.data"), bytes());
    }
}
