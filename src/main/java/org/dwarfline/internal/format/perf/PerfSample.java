package org.dwarfline.internal.format.perf;

import static org.dwarfline.internal.format.perf.PerfEvent.ADDR;
import static org.dwarfline.internal.format.perf.PerfEvent.BRANCH_STACK;
import static org.dwarfline.internal.format.perf.PerfEvent.CALLCHAIN;
import static org.dwarfline.internal.format.perf.PerfEvent.CPU;
import static org.dwarfline.internal.format.perf.PerfEvent.ID;
import static org.dwarfline.internal.format.perf.PerfEvent.IDENTIFIER;
import static org.dwarfline.internal.format.perf.PerfEvent.IP;
import static org.dwarfline.internal.format.perf.PerfEvent.PERIOD;
import static org.dwarfline.internal.format.perf.PerfEvent.RAW;
import static org.dwarfline.internal.format.perf.PerfEvent.READ;
import static org.dwarfline.internal.format.perf.PerfEvent.REGS_USER;
import static org.dwarfline.internal.format.perf.PerfEvent.STACK_USER;
import static org.dwarfline.internal.format.perf.PerfEvent.STREAM_ID;
import static org.dwarfline.internal.format.perf.PerfEvent.TID;
import static org.dwarfline.internal.format.perf.PerfEvent.TIME;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.Unsigned;

/** The sample that is being read. One object serves for all, so it is valid only during the listener's call. */
public final class PerfSample {
    /** Whose code an address is in. */
    public enum Context {
        USER,
        KERNEL,
        /** A guest's, or a hypervisor's. */
        FOREIGN,
        /** The process's, but written later in a record of its own. */
        DEFERRED;

        private static final long LOWEST_MARKER = -4095;

        /** Whether an entry of a call chain is no address, but gives the context of those that follow. */
        public static boolean isMarker(long entry) {
            return entry < 0 && entry >= LOWEST_MARKER;
        }

        public static Context ofMarker(long entry) {
            return entry == -512 ? USER : entry == -128 ? KERNEL : entry == -640 ? DEFERRED : FOREIGN;
        }

        static Context ofFlags(int flags) {
            int mode = flags & 7;
            return mode == 1 ? KERNEL : mode == 2 || mode == 0 ? USER : FOREIGN;
        }
    }

    private static final int READ_TIMES = 1 | 2;
    private static final int READ_ID = 4;
    private static final int READ_GROUP = 8;
    private static final int READ_LOST = 16;
    private static final int BRANCH_INDEX = 1 << 17;
    private static final int BRANCH_COUNTERS = 1 << 19;
    private static final int ABI_64 = 2;

    /** Pairs of a counter's value and its id. */
    final LongList counters = new LongList();

    long period;

    private Context context = Context.USER;
    private long ip;
    private int pid;
    private ByteBuffer bytes = ByteBuffer.allocate(0);
    private int chainStart;
    private int chainLength;
    private long registerAbi;
    private long[] registers = {};
    private int stackStart;
    private int stackSize;

    PerfSample() {}

    void parse(PerfEvent event, int flags, ByteBuffer body) {
        bytes = body;
        context = Context.ofFlags(flags);
        skip(event.sizeOf(IDENTIFIER), 1);
        ip = event.has(IP) ? body.getLong() : 0;
        pid = event.has(TID) ? body.getInt(body.position()) : -1;
        skip(event.sizeOf(TID | TIME | ADDR | ID | STREAM_ID | CPU), 1);
        period = event.has(PERIOD) ? body.getLong() : event.fixedPeriod;
        counters.truncate(0);
        if (event.has(READ)) {
            parseCounters(event.readFormat);
        }
        long length = event.has(CALLCHAIN) ? body.getLong() : 0;
        chainStart = skip(length, Long.BYTES);
        chainLength = (int) length;
        if (event.has(RAW)) {
            skip(body.getInt(), 1);
        }
        if (event.has(BRANCH_STACK)) {
            long branches = body.getLong();
            skip((event.branchType & BRANCH_INDEX) != 0 ? 1 : 0, Long.BYTES);
            skip(branches, ((event.branchType & BRANCH_COUNTERS) != 0 ? 4 : 3) * Long.BYTES);
        }
        parseUserState(event);
    }

    private void parseCounters(long format) {
        boolean isGroup = (format & READ_GROUP) != 0;
        int times = Long.bitCount(format & READ_TIMES);
        long count = isGroup ? bytes.getLong() : 1;
        skip(isGroup ? times : 0, Long.BYTES);
        for (long i = 0; Unsigned.less(i, count); i++) {
            long value = bytes.getLong();
            skip(isGroup ? 0 : times, Long.BYTES);
            if ((format & READ_ID) != 0) {
                counters.add(value);
                counters.add(bytes.getLong());
            }
            skip(Long.bitCount(format & READ_LOST), Long.BYTES);
        }
    }

    private void parseUserState(PerfEvent event) {
        registerAbi = event.has(REGS_USER) ? bytes.getLong() : 0;
        if (registerAbi != 0) {
            int count = Long.bitCount(event.userRegisters());
            registers = registers.length == count ? registers : new long[count];
            for (int i = 0; i < count; i++) {
                registers[i] = bytes.getLong();
            }
        }
        long room = event.has(STACK_USER) ? bytes.getLong() : 0;
        stackStart = skip(room, 1);
        stackSize = room == 0 ? 0 : (int) Unsigned.min(room, bytes.getLong());
    }

    /** Returns where the items start. */
    private int skip(long count, int size) {
        int start = bytes.position();
        if (Unsigned.less(bytes.remaining(), count) || count * size > bytes.remaining()) {
            throw new BufferUnderflowException();
        }
        bytes.position(start + (int) count * size);
        return start;
    }

    public int pid() {
        return pid;
    }

    public long ip() {
        return ip;
    }

    /** That of {@link #ip}. */
    public Context context() {
        return context;
    }

    public int chainLength() {
        return chainLength;
    }

    /** An address, innermost first, or a {@linkplain Context#isMarker marker}. */
    public long chainEntry(int index) {
        return bytes.getLong(chainStart + index * Long.BYTES);
    }

    /** Whether it has the process's registers. A kernel thread has none. */
    public boolean hasRegisters() {
        return registerAbi != 0;
    }

    public boolean is64Bit() {
        return registerAbi == ABI_64;
    }

    /** One for each bit of {@link PerfEvent#userRegisters}. */
    public long[] registers() {
        return registers;
    }

    /** Holds the copy of the top of the process's stack. */
    public byte[] stackBytes() {
        return bytes.array();
    }

    public int stackStart() {
        return stackStart;
    }

    public int stackSize() {
        return stackSize;
    }
}
