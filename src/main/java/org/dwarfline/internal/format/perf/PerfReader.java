package org.dwarfline.internal.format.perf;

import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.format.perf.PerfSample.Context;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.model.AddressRange;
import org.jspecify.annotations.Nullable;

/** Reads one recording, as the kernel's perf.data-file-format.txt and linux/perf_event.h describe it. */
public final class PerfReader {
    /** "PERFILE2", as a number in the byte order of the machine that recorded. */
    private static final long MAGIC = 0x32454c4946524550L;

    private static final int PIPE_HEADER_SIZE = 16;

    private static final int MMAP = 1,
            LOST = 2,
            COMM = 3,
            EXIT = 4,
            FORK = 7,
            SAMPLE = 9,
            MMAP2 = 10,
            LOST_SAMPLES = 13,
            KSYMBOL = 17;
    private static final int ATTRIBUTE = 64,
            TRACING_DATA = 66,
            BUILD_ID = 67,
            FINISHED_ROUND = 68,
            AUXTRACE = 71,
            EVENT_UPDATE = 78,
            FEATURE = 80,
            COMPRESSED = 81,
            COMPRESSED2 = 83;

    /** Flags of a record. One bit means something else in each type. */
    private static final int MMAP_IS_DATA = 1 << 13,
            COMM_IS_EXEC = 1 << 13,
            FORK_IS_SYNTHESIZED = 1 << 13,
            MMAP_HAS_BUILD_ID = 1 << 14,
            LOST_BY_FILTER = 1 << 15;

    private static final int UPDATE_OF_NAME = 2;
    private static final int KSYMBOL_IS_REMOVED = 1;

    private final PerfHeader header;
    private final PerfListener listener;
    private final Consumer<String> notes;
    private final ByteOrder order;
    private final TimeOrder timeOrder;
    private final PerfSample sample = new PerfSample();
    private final Map<Long, Long> counterValues = new HashMap<>();

    private @Nullable CompressedRecords inflater;
    private @Nullable RecordStream inflated;
    private long lostRecords;
    private long lostSamples;
    private long damagedRecords;
    private long lateChanges;
    private boolean hasHardwareTrace;

    /**
     * @param head the recording's first bytes, which it {@link #recognizes}
     * @param header is filled in as the recording is read
     * @param notes hears of what is missing from the recording
     */
    public PerfReader(byte[] head, PerfHeader header, PerfListener listener, Consumer<String> notes) {
        this.header = header;
        this.listener = listener;
        this.notes = notes;
        order = head[0] == 'P' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        timeOrder = new TimeOrder(order, this::deliver);
    }

    public static boolean recognizes(byte[] head) {
        long first = head.length < PIPE_HEADER_SIZE ? 0 : ByteBuffer.wrap(head).getLong();
        return first == MAGIC || Long.reverseBytes(first) == MAGIC;
    }

    /** Whether perf wrote it to a pipe, so that it can be read from start to end. */
    public static boolean isPipe(byte[] head) {
        long size = ByteBuffer.wrap(head).getLong(Long.BYTES);
        return size == PIPE_HEADER_SIZE || Long.reverseBytes(size) == PIPE_HEADER_SIZE;
    }

    public void readPipe(InputStream in) throws IOException {
        in.skipNBytes(PIPE_HEADER_SIZE);
        read(new RecordStream(in, Long.MAX_VALUE, order), true);
    }

    public void readFile(Path path) throws IOException {
        try (FileSource file = new FileSource(path);
                InputStream in = Files.newInputStream(path)) {
            boolean isWhole;
            try {
                isWhole = header.readFile(file, order);
            } catch (IndexOutOfBoundsException | BufferUnderflowException _) {
                throw new FormatException("its header is damaged");
            }
            in.skipNBytes(header.dataStart);
            read(new RecordStream(in, header.dataSize > 0 ? header.dataSize : Long.MAX_VALUE, order), isWhole);
        }
    }

    private void read(RecordStream records, boolean isWhole) throws IOException {
        try {
            String damage = readUpToDamage(records);
            if (header.events().isEmpty()) {
                throw new FormatException("it describes no event");
            }
            timeOrder.finish();
            if (!isWhole
                    || (damage == null
                            && (records.hasPartOfRecord() || (inflated != null && inflated.hasPartOfRecord())))) {
                notes.accept("the recording was cut short; these are the samples that it has");
            } else if (damage != null) {
                notes.accept(
                        "the recording is damaged or cut short (" + damage + "); these are the samples before that");
            }
            noteLosses();
        } finally {
            if (inflater != null) {
                inflater.close();
            }
        }
    }

    /** Returns what stopped it before the end, if anything did. */
    private @Nullable String readUpToDamage(RecordStream records) throws IOException {
        try {
            while (records.next()) {
                take(records, true);
            }
            return null;
        } catch (FormatException e) {
            return e.problem();
        }
    }

    private void noteLosses() {
        noteCount(lostRecords, "records were lost while recording, since perf did not keep up");
        noteCount(lostSamples, "samples were lost while recording");
        noteCount(damagedRecords, "records are damaged, and were left out");
        noteCount(
                lateChanges,
                "records of mappings and processes are out of order, so samples near them may be misplaced");
        if (hasHardwareTrace) {
            notes.accept("its hardware trace was not used; 'perf inject --itrace' makes samples of it");
        }
    }

    private void noteCount(long count, String what) {
        if (count != 0) {
            notes.accept(Long.toUnsignedString(count) + " " + what);
        }
    }

    private void take(RecordStream records, boolean mayBeCompressed) throws IOException {
        ByteBuffer body = records.body();
        try {
            switch (records.type) {
                case SAMPLE, MMAP, MMAP2, COMM, FORK, EXIT, KSYMBOL -> enqueue(records.type, records.flags, body);
                case FINISHED_ROUND -> timeOrder.endRound();
                case LOST -> lostRecords += body.getLong(body.position() + Long.BYTES);
                case LOST_SAMPLES -> lostSamples += (records.flags & LOST_BY_FILTER) != 0 ? 0 : body.getLong();
                case ATTRIBUTE ->
                    header.addEvent(PerfHeader.take(body, body.getInt(body.position() + Integer.BYTES)), body);
                case FEATURE -> header.addFeature(body.getLong(), body);
                case BUILD_ID -> header.addBuildId(records.flags, body);
                case EVENT_UPDATE -> updateEvent(body);
                case TRACING_DATA -> records.skip(body.getInt());
                case AUXTRACE -> {
                    hasHardwareTrace = true;
                    records.skip(body.getLong());
                }
                case COMPRESSED, COMPRESSED2 -> {
                    if (!mayBeCompressed) {
                        throw new FormatException("a record is compressed twice");
                    }
                    inflate(records.type == COMPRESSED ? body : PerfHeader.take(body, (int) body.getLong()));
                }
                default -> {}
            }
        } catch (IndexOutOfBoundsException | BufferUnderflowException _) {
            damagedRecords++;
        }
    }

    private void updateEvent(ByteBuffer body) {
        boolean isName = body.getLong() == UPDATE_OF_NAME;
        PerfEvent event = header.eventWithId(body.getLong());
        if (isName && event != null) {
            event.rename(PerfHeader.string(body));
        }
    }

    private void inflate(ByteBuffer piece) throws IOException {
        if (inflater == null || inflated == null) {
            try {
                inflater = new CompressedRecords();
            } catch (LinkageError e) {
                throw new IOException("it is compressed, and zstd cannot be loaded: " + e.getMessage(), e);
            }
            inflated = new RecordStream(inflater, Long.MAX_VALUE, order);
        }
        inflater.feed(piece);
        for (RecordStream records = inflated; records.next(); ) {
            take(records, false);
        }
    }

    private void enqueue(int type, int flags, ByteBuffer body) throws IOException {
        PerfEvent event = eventOf(body, type == SAMPLE);
        long time = event == null ? 0 : event.timeOf(body, type == SAMPLE);
        // perf gives no time to what it writes about the state of things at the start.
        if (time == 0 || time == -1) {
            deliver(type, flags, body);
        } else {
            lateChanges += type != SAMPLE && type != EXIT && timeOrder.isLate(time) ? 1 : 0;
            timeOrder.add(time, type, flags, body);
        }
    }

    private @Nullable PerfEvent eventOf(ByteBuffer body, boolean isSample) {
        List<PerfEvent> events = header.events();
        if (events.size() <= 1) {
            return events.isEmpty() ? null : events.getFirst();
        }
        // perf sees to it that all events have their id in one place.
        int position = events.getFirst().idPosition(body, isSample);
        long id = position < 0 ? 0 : body.getLong(position);
        return id == 0 ? events.getFirst() : header.eventWithId(id);
    }

    private void deliver(int type, int flags, ByteBuffer body) throws IOException {
        PerfEvent event = null;
        try {
            switch (type) {
                case SAMPLE -> event = parseSample(flags, body);
                case MMAP, MMAP2 -> deliverMmap(type, flags, body);
                case KSYMBOL -> deliverKernelSymbol(body);
                default -> deliverTask(type, flags, body);
            }
        } catch (IndexOutOfBoundsException | BufferUnderflowException _) {
            damagedRecords++;
        }
        if (event != null && sample.counters.size() == 0) {
            listener.sampled(event, sample.period, sample);
        } else if (event != null) {
            deliverCounters();
        }
    }

    private @Nullable PerfEvent parseSample(int flags, ByteBuffer body) {
        PerfEvent event = eventOf(body, true);
        if (event == null) {
            damagedRecords++;
        } else {
            sample.parse(event, flags, body);
        }
        return event;
    }

    /** A group's leader reads all its counters, and each that has moved makes a sample. */
    private void deliverCounters() throws IOException {
        for (int i = 0; i < sample.counters.size(); i += 2) {
            long value = sample.counters.get(i);
            long id = sample.counters.get(i + 1);
            PerfEvent event = header.eventWithId(id);
            if (event != null) {
                Long last = counterValues.put(id, value);
                long period = last == null ? value : value - last;
                if (period != 0) {
                    listener.sampled(event, period, sample);
                }
            }
        }
    }

    private void deliverMmap(int type, int flags, ByteBuffer body) {
        int pid = body.getInt();
        body.getInt();
        long start = body.getLong();
        long size = body.getLong();
        long offset = body.getLong();
        String buildId = null;
        if (type == MMAP2) {
            ByteBuffer identity = PerfHeader.take(body, 32);
            buildId = (flags & MMAP_HAS_BUILD_ID) != 0 ? PerfHeader.hex(identity.position(4), identity.get(0)) : null;
        }
        Context context = Context.ofFlags(flags);
        if ((flags & MMAP_IS_DATA) == 0 && context != Context.FOREIGN) {
            // The kernel's may reach to the end of all addresses.
            AddressRange range = new AddressRange(start, start + Unsigned.min(size, ~start));
            listener.mapped(new PerfListener.Mmap(
                    context == Context.KERNEL, pid, range, offset, PerfHeader.string(body), buildId));
        }
    }

    private void deliverKernelSymbol(ByteBuffer body) {
        long start = body.getLong();
        long size = Unsigned.min(Integer.toUnsignedLong(body.getInt()), ~start);
        body.getChar();
        if ((body.getChar() & KSYMBOL_IS_REMOVED) == 0) {
            listener.generatedInKernel(AddressRange.ofSize(start, size), PerfHeader.string(body));
        }
    }

    private void deliverTask(int type, int flags, ByteBuffer body) {
        int pid = body.getInt();
        int parentPid = body.getInt();
        if (type == COMM && (flags & COMM_IS_EXEC) != 0) {
            listener.executed(pid);
        } else if (type == FORK && pid != parentPid && (flags & FORK_IS_SYNTHESIZED) == 0) {
            listener.forked(pid, parentPid);
        } else if (type == EXIT && body.getInt() == pid) {
            listener.exited(pid);
        }
    }
}
