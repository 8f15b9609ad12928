package org.dwarfline.internal.batch;

import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Shortfall;

/** What a job has done so far, and what fell short. */
public final class Counts {
    /** These cost a whole module, or a whole file of its debug information, and the user can mend them. */
    private static final Set<Miss.Reason> MISSING =
            EnumSet.of(Miss.Reason.NO_BINARY, Miss.Reason.NO_DEBUG_FILE, Miss.Reason.BUILD_ID_DIFFERS);

    private static final int MAX_REMEMBERED = 1 << 14;

    private final Consumer<String> problems;
    private final Map<Miss.Reason, long[]> misses = new EnumMap<>(Miss.Reason.class);
    private final Shortfall.Tally shortfalls = new Shortfall.Tally();

    /** Of the modules that have been named, each one's last reason. */
    private final Map<String, Miss.Reason> named = new HashMap<>();

    private long records;
    private long badRecords;
    private long addresses;

    Counts(Consumer<String> problems) {
        this.problems = problems;
    }

    void count(Request request, long lineNumber) {
        records++;
        if (request.error != null && badRecords++ == 0) {
            problems.accept("line " + lineNumber + " is the first bad record: " + request.error);
        }
        addresses += request.results.size();
        for (int i = 0; i < request.results.size(); i++) {
            if (request.results.get(i).miss() instanceof Miss miss) {
                count(request.module, miss);
            }
        }
    }

    private void count(String module, Miss miss) {
        misses.computeIfAbsent(miss.reason(), _ -> new long[1])[0]++;
        if (!MISSING.contains(miss.reason())) {
            if (miss.reason() != Miss.Reason.NATIVE_ABSENT) {
                shortfalls.add(new Shortfall(module, 1, miss));
            }
        } else if (named.put(module, miss.reason()) != miss.reason()) {
            problems.accept(miss.detail().startsWith(module) ? miss.detail() : module + ": " + miss);
            if (named.size() > MAX_REMEMBERED) {
                named.clear();
            }
        }
    }

    /** Of the modules that were found, those with addresses that have a miss. */
    public List<Shortfall> shortfalls() {
        return shortfalls.all();
    }

    public boolean hasBadRecords() {
        return badRecords > 0;
    }

    /** Whether the file or the debug information of some module was not found. */
    public boolean hasMissingModules() {
        return !Collections.disjoint(misses.keySet(), MISSING);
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
