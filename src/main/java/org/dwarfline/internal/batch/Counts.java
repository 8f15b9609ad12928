package org.dwarfline.internal.batch;

import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;

/** What a job has done so far. */
public final class Counts {
    long records;
    long badRecords;
    long badModules;

    private long addresses;
    private final long[] misses = new long[Miss.Reason.values().length];

    void count(Resolution result) {
        addresses++;
        Miss miss = result.miss();
        if (miss != null) {
            misses[miss.reason().ordinal()]++;
        }
    }

    /** Whether every record was sound, and every module could be opened. */
    public boolean isClean() {
        return badRecords == 0 && badModules == 0;
    }

    /** Such as "5 records (1 bad), 4 addresses: 3 resolved, 1 outside_code". */
    @Override
    public String toString() {
        StringBuilder reasons = new StringBuilder();
        long resolved = addresses;
        for (Miss.Reason reason : Miss.Reason.values()) {
            long count = misses[reason.ordinal()];
            reasons.append(count == 0 ? "" : ", " + count + " " + reason.code());
            resolved -= count;
        }
        return records + (records == 1 ? " record" : " records") + (badRecords == 0 ? "" : " (" + badRecords + " bad)")
                + ", " + addresses + (addresses == 1 ? " address: " : " addresses: ") + resolved + " resolved"
                + reasons;
    }
}
