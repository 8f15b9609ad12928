package org.dwarfline.internal.format.perf;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One event that was recorded. Its {@code perf_event_attr} says which fields its records have. */
public final class PerfEvent {
    static final long IP = 1;
    static final long TID = 1 << 1;
    static final long TIME = 1 << 2;
    static final long ADDR = 1 << 3;
    static final long READ = 1 << 4;
    static final long CALLCHAIN = 1 << 5;
    static final long ID = 1 << 6;
    static final long CPU = 1 << 7;
    static final long PERIOD = 1 << 8;
    static final long STREAM_ID = 1 << 9;
    static final long RAW = 1 << 10;
    static final long BRANCH_STACK = 1 << 11;
    static final long REGS_USER = 1 << 12;
    static final long STACK_USER = 1 << 13;
    static final long IDENTIFIER = 1 << 16;

    private static final int SAMPLE_ID_ALL_BIT = 18;
    private static final int HARDWARE = 0;
    private static final int SOFTWARE = 1;
    private static final int DUMMY = 9;

    /** By type and then by config, for a recording that has lost the names at its end. */
    private static final List<List<String>> USUAL_NAMES = List.of(
            List.of("cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses"),
            List.of(
                    "cpu-clock",
                    "task-clock",
                    "page-faults",
                    "context-switches",
                    "cpu-migrations",
                    "minor-faults",
                    "major-faults"));

    private final int type;
    private final long config;
    private final long sampleType;
    private final long userRegisters;
    private final boolean hasTrailers;
    final long fixedPeriod;
    final long readFormat;
    final long branchType;
    private @Nullable String name;

    /** The buffer holds just the attribute, which is shorter in old recordings. */
    PerfEvent(ByteBuffer attribute) {
        type = attribute.getInt(0);
        config = attribute.getLong(8);
        fixedPeriod = attribute.getLong(16);
        sampleType = attribute.getLong(24);
        readFormat = attribute.getLong(32);
        long flags = attribute.getLong(40);
        // Compilers for big-endian machines fill bit fields from the top.
        hasTrailers =
                ((attribute.order() == ByteOrder.BIG_ENDIAN ? Long.reverse(flags) : flags) >>> SAMPLE_ID_ALL_BIT & 1)
                        != 0;
        branchType = attribute.limit() >= 80 ? attribute.getLong(72) : 0;
        userRegisters = attribute.limit() >= 88 ? attribute.getLong(80) : 0;
    }

    /** As perf lists it, such as "cpu-clock:u". */
    public String name() {
        if (name != null) {
            return name;
        }
        boolean isUsual = (type == HARDWARE || type == SOFTWARE)
                && config >= 0
                && config < USUAL_NAMES.get(type).size();
        return isUsual ? USUAL_NAMES.get(type).get((int) config) : "event-" + type + "-" + Long.toHexString(config);
    }

    void rename(String recorded) {
        name = recorded;
    }

    /** Whether its periods are nanoseconds. */
    public boolean isClock() {
        return type == SOFTWARE && (config == 0 || config == 1);
    }

    /** Whether it has no samples, and is there only to carry the records of mappings and tasks. */
    public boolean isDummy() {
        return type == SOFTWARE && config == DUMMY;
    }

    public boolean hasBranchStacks() {
        return has(BRANCH_STACK);
    }

    public boolean copiesStacks() {
        return has(STACK_USER);
    }

    /** Which registers its samples hold, by perf's numbers. */
    public long userRegisters() {
        return userRegisters;
    }

    boolean has(long field) {
        return (sampleType & field) != 0;
    }

    /** The bytes that those of these one-word fields take that it has. */
    int sizeOf(long fields) {
        return Long.BYTES * Long.bitCount(sampleType & fields);
    }

    /** Where in the record's body its event's id is; -1 if it has none. */
    int idPosition(ByteBuffer body, boolean isSample) {
        if (!has(IDENTIFIER | ID) || !(isSample || hasTrailers)) {
            return -1;
        }
        if (isSample) {
            return body.position() + (has(IDENTIFIER) ? 0 : sizeOf(IP | TID | TIME | ADDR));
        }
        return body.limit() - (has(IDENTIFIER) ? Long.BYTES : sizeOf(ID | STREAM_ID | CPU));
    }

    /** 0 if the records cannot be ordered by time. */
    long timeOf(ByteBuffer body, boolean isSample) {
        if (!has(TIME) || !hasTrailers) {
            return 0;
        }
        return body.getLong(
                isSample
                        ? body.position() + sizeOf(IDENTIFIER | IP | TID)
                        : body.limit() - sizeOf(TIME | ID | STREAM_ID | CPU | IDENTIFIER));
    }
}
