package org.dwarfline.internal.batch;

import java.util.EnumMap;
import java.util.Map;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;

/** What a job has done so far. */
public final class Counts {
    long records;
    long badRecords;
    long badModules;

    private long addresses;
    private final Map<Miss.Reason, long[]> misses = new EnumMap<>(Miss.Reason.class);

    void count(Resolution result) {
        addresses++;
        if (result.miss() instanceof Miss miss) {
            misses.computeIfAbsent(miss.reason(), _ -> new long[1])[0]++;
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
        for (Map.Entry<Miss.Reason, long[]> reason : misses.entrySet()) {
            reasons.append(", " + reason.getValue()[0] + " " + reason.getKey().code());
            resolved -= reason.getValue()[0];
        }
        return records + (records == 1 ? " record" : " records") + (badRecords == 0 ? "" : " (" + badRecords + " bad)")
                + ", " + addresses + (addresses == 1 ? " address: " : " addresses: ") + resolved + " resolved"
                + reasons;
    }
}
