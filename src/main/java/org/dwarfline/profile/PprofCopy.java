package org.dwarfline.profile;

import static org.dwarfline.internal.format.pprof.Pprof.COMMENTS;
import static org.dwarfline.internal.format.pprof.Pprof.DEFAULT_SAMPLE_TYPE;
import static org.dwarfline.internal.format.pprof.Pprof.DOC_URL;
import static org.dwarfline.internal.format.pprof.Pprof.DROP_FRAMES;
import static org.dwarfline.internal.format.pprof.Pprof.DURATION;
import static org.dwarfline.internal.format.pprof.Pprof.FUNCTIONS;
import static org.dwarfline.internal.format.pprof.Pprof.FUNCTION_FILE;
import static org.dwarfline.internal.format.pprof.Pprof.FUNCTION_LINKAGE_NAME;
import static org.dwarfline.internal.format.pprof.Pprof.FUNCTION_NAME;
import static org.dwarfline.internal.format.pprof.Pprof.ID;
import static org.dwarfline.internal.format.pprof.Pprof.KEEP_FRAMES;
import static org.dwarfline.internal.format.pprof.Pprof.LABEL_KEY;
import static org.dwarfline.internal.format.pprof.Pprof.LABEL_TEXT;
import static org.dwarfline.internal.format.pprof.Pprof.LABEL_UNIT;
import static org.dwarfline.internal.format.pprof.Pprof.LINE_FUNCTION;
import static org.dwarfline.internal.format.pprof.Pprof.LOCATIONS;
import static org.dwarfline.internal.format.pprof.Pprof.LOCATION_LINES;
import static org.dwarfline.internal.format.pprof.Pprof.LOCATION_MAPPING;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPINGS;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_BUILD_ID;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_FILE;
import static org.dwarfline.internal.format.pprof.Pprof.PERIOD;
import static org.dwarfline.internal.format.pprof.Pprof.PERIOD_TYPE;
import static org.dwarfline.internal.format.pprof.Pprof.SAMPLES;
import static org.dwarfline.internal.format.pprof.Pprof.SAMPLE_LABELS;
import static org.dwarfline.internal.format.pprof.Pprof.SAMPLE_LOCATIONS;
import static org.dwarfline.internal.format.pprof.Pprof.SAMPLE_TYPES;
import static org.dwarfline.internal.format.pprof.Pprof.STRINGS;
import static org.dwarfline.internal.format.pprof.Pprof.TIME;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.format.pprof.Message;

/** Writes a pprof input back with the frames that were found. One that follows another has its strings and ids moved up. */
final class PprofCopy {
    private final PprofSource source;
    private final PprofTables tables;
    private final long stringOffset;
    private final long idOffset;

    /** Takes the input's strings and ids into the tables. */
    PprofCopy(PprofSource source, PprofTables tables) throws IOException {
        this.source = source;
        this.tables = tables;
        stringOffset = tables.appendStrings(source.profile().strings(STRINGS));
        long highest = 0;
        for (int table : new int[] {MAPPINGS, LOCATIONS, FUNCTIONS}) {
            for (Message entry : source.profile().messages(table)) {
                highest = Unsigned.max(highest, entry.number(ID));
            }
        }
        idOffset = tables.reserveIds(highest);
    }

    /** @param isFirst whether it says what the whole profile measures, and when */
    void write(Locations all, boolean isFirst, OutputStream out) throws IOException {
        Message profile = source.profile();
        Message rest = profile.without(SAMPLES, MAPPINGS, LOCATIONS, FUNCTIONS, STRINGS);
        if (!isFirst) {
            long[] comments = Arrays.stream(rest.numbers(COMMENTS))
                    .map(index -> index + stringOffset)
                    .toArray();
            rest = rest.without(
                            SAMPLE_TYPES,
                            DROP_FRAMES,
                            KEEP_FRAMES,
                            TIME,
                            DURATION,
                            PERIOD_TYPE,
                            PERIOD,
                            COMMENTS,
                            DEFAULT_SAMPLE_TYPE,
                            DOC_URL)
                    .add(COMMENTS, comments);
        }
        rest.writeTo(out);
        profile.forEach(SAMPLES, sample -> tables.write(SAMPLES, isFirst ? sample : movedSample(sample)));
        profile.forEach(
                FUNCTIONS,
                function -> tables.write(
                        FUNCTIONS,
                        moved(
                                moved(function, idOffset, ID),
                                stringOffset,
                                FUNCTION_NAME,
                                FUNCTION_LINKAGE_NAME,
                                FUNCTION_FILE)));
        Map<Long, List<Location>> found = writeLocations(all);
        profile.forEach(MAPPINGS, mapping -> {
            PprofTables.marked(mapping, found.getOrDefault(mapping.number(ID), List.of()));
            tables.write(MAPPINGS, moved(moved(mapping, idOffset, ID), stringOffset, MAPPING_FILE, MAPPING_BUILD_ID));
        });
    }

    /** Returns those that were looked up with success, by the id of their mapping. */
    private Map<Long, List<Location>> writeLocations(Locations all) throws IOException {
        Map<Long, List<Location>> found = new HashMap<>();
        List<Message> entries = source.profile().messages(LOCATIONS);
        for (int i = 0; i < entries.size(); i++) {
            Message entry = entries.get(i);
            Location location = all.get(source.locations().get(i));
            Message written = entry.without(LOCATION_LINES);
            if (location.frames().equals(location.recorded)) {
                entry.forEach(
                        LOCATION_LINES, line -> written.add(LOCATION_LINES, moved(line, idOffset, LINE_FUNCTION)));
            } else {
                found.computeIfAbsent(entry.number(LOCATION_MAPPING), _ -> new ArrayList<>())
                        .add(location);
                tables.addLines(written, location.frames());
            }
            tables.write(LOCATIONS, moved(written, idOffset, ID, LOCATION_MAPPING));
        }
        return found;
    }

    private Message movedSample(Message sample) throws IOException {
        long[] stack = Arrays.stream(sample.numbers(SAMPLE_LOCATIONS))
                .map(id -> id + idOffset)
                .toArray();
        Message written = sample.without(SAMPLE_LOCATIONS, SAMPLE_LABELS).add(SAMPLE_LOCATIONS, stack);
        sample.forEach(
                SAMPLE_LABELS,
                label -> written.add(SAMPLE_LABELS, moved(label, stringOffset, LABEL_KEY, LABEL_TEXT, LABEL_UNIT)));
        return written;
    }

    /** 0 stands for none, and stays. */
    private static Message moved(Message entry, long offset, int... fields) {
        for (int field : fields) {
            if (offset != 0 && entry.number(field) != 0) {
                entry.set(field, entry.number(field) + offset);
            }
        }
        return entry;
    }
}
