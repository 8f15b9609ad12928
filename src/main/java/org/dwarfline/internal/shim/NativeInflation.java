package org.dwarfline.internal.shim;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.Inflation;
import org.dwarfline.internal.io.Storage;
import org.jspecify.annotations.Nullable;

/** Inflates a zlib stream with the shim, where a pass can start from a copy of its state at any place. */
final class NativeInflation implements Inflation {
    /** The part of a state that is in use: a window of 32 KiB, and the current codes. */
    private static final int STATE_SIZE = 60 << 10;

    // The words of a dwarfline_transfer.
    private static final int IN = 0;
    private static final int IN_SIZE = 1;
    private static final int OUT = 2;
    private static final int OUT_SIZE = 3;

    private record Copy(ByteSource packed, long position, long state) implements RestartPoint {
        @Override
        public Inflation resume() throws IOException {
            return new NativeInflation(packed, position, copy(state));
        }

        @Override
        public long footprint() {
            return STATE_SIZE;
        }

        @Override
        public void close() {
            Calls.dwarfline_inflater_close(state);
        }
    }

    private final ByteSource packed;
    private final long state;
    private final Storage buffers;
    private final ByteBuffer in;
    private final ByteBuffer out;
    private final long[] transfer = new long[4];
    private long nextInput;
    private boolean hasEnded;

    private NativeInflation(ByteSource packed, long position, long state) throws IOException {
        this.packed = packed;
        this.state = state;
        nextInput = position;
        try {
            buffers = Shim.memory().allocate(2 * BUFFER_SIZE);
        } catch (IOException e) {
            Calls.dwarfline_inflater_close(state);
            throw e;
        }
        in = buffers.views(0, BUFFER_SIZE).getFirst();
        out = buffers.views(BUFFER_SIZE, BUFFER_SIZE).getFirst();
    }

    /** It uses ISA-L if the system has that, unless {@code onlyZlib} is set. */
    static RestartPoint startOf(ByteSource packed, boolean onlyZlib) {
        return () -> {
            long[] state = new long[1];
            return new NativeInflation(packed, 0, made(Calls.dwarfline_inflater_open(onlyZlib ? 1 : 0, state), state));
        };
    }

    private static long copy(long original) throws IOException {
        long[] state = new long[1];
        return made(Calls.dwarfline_inflater_copy(original, state), state);
    }

    private static long made(int status, long[] state) throws IOException {
        if (status == Calls.ERROR) {
            throw new IOException(Calls.lastError());
        }
        return state[0];
    }

    @Override
    public ByteBuffer next() throws IOException {
        transfer[OUT] = buffers.address() + BUFFER_SIZE;
        transfer[OUT_SIZE] = BUFFER_SIZE;
        while (!hasEnded && transfer[OUT_SIZE] > 0) {
            if (transfer[IN_SIZE] == 0) {
                transfer[IN] = buffers.address();
                transfer[IN_SIZE] = Inflation.input(packed, nextInput, in).remaining();
                nextInput += transfer[IN_SIZE];
            }
            step();
        }
        return out.slice(0, BUFFER_SIZE - (int) transfer[OUT_SIZE]);
    }

    private void step() throws FormatException {
        long before = transfer[IN_SIZE] + transfer[OUT_SIZE];
        int status = Calls.dwarfline_inflater_step(state, transfer);
        if (status == Calls.ERROR) {
            throw new FormatException(Calls.lastError());
        }
        hasEnded = status != Calls.OK;
        if (!hasEnded && transfer[IN_SIZE] + transfer[OUT_SIZE] == before) {
            throw new FormatException("the zlib stream ends early");
        }
    }

    @Override
    public @Nullable RestartPoint mark() throws IOException {
        return hasEnded ? null : new Copy(packed, nextInput - transfer[IN_SIZE], copy(state));
    }

    @Override
    public void close() {
        Calls.dwarfline_inflater_close(state);
        buffers.close();
    }
}
