package org.dwarfline.profile;

import static org.dwarfline.internal.format.pprof.Pprof.FUNCTIONS;
import static org.dwarfline.internal.format.pprof.Pprof.FUNCTION_FILE;
import static org.dwarfline.internal.format.pprof.Pprof.FUNCTION_LINKAGE_NAME;
import static org.dwarfline.internal.format.pprof.Pprof.FUNCTION_NAME;
import static org.dwarfline.internal.format.pprof.Pprof.FUNCTION_START_LINE;
import static org.dwarfline.internal.format.pprof.Pprof.ID;
import static org.dwarfline.internal.format.pprof.Pprof.LINE_COLUMN;
import static org.dwarfline.internal.format.pprof.Pprof.LINE_FUNCTION;
import static org.dwarfline.internal.format.pprof.Pprof.LINE_NUMBER;
import static org.dwarfline.internal.format.pprof.Pprof.LOCATION_LINES;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_HAS_FILES;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_HAS_FUNCTIONS;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_HAS_INLINED_CALLS;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_HAS_LINES;
import static org.dwarfline.internal.format.pprof.Pprof.STRINGS;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.dwarfline.internal.format.pprof.Message;
import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;

/** The strings, functions and ids of a pprof profile that is being written. Each entry goes out as it is made. */
final class PprofTables {
    private final OutputStream out;
    private final Map<String, Long> strings = new HashMap<>(Map.of("", 0L));
    private final Map<List<Object>, Long> functions = new HashMap<>();
    private long stringCount;
    private long lastId;

    PprofTables(OutputStream out) {
        this.out = out;
    }

    void write(int field, Message entry) throws IOException {
        new Message().add(field, entry).writeTo(out);
    }

    /** Appends another profile's strings, and returns what to add to their indexes. */
    long appendStrings(List<byte[]> table) throws IOException {
        long first = stringCount;
        for (byte[] string : table) {
            new Message().add(STRINGS, string).writeTo(out);
            stringCount++;
        }
        return first;
    }

    long string(String text) throws IOException {
        if (stringCount == 0) {
            appendStrings(List.of(new byte[0]));
        }
        Long index = strings.get(text);
        if (index == null) {
            index = appendStrings(List.of(text.getBytes(StandardCharsets.UTF_8)));
            strings.put(text, index);
        }
        return index;
    }

    /** Makes room for another profile's ids, up to this one, and returns what to add to them. */
    long reserveIds(long highest) {
        long offset = lastId;
        lastId += highest;
        return offset;
    }

    long newId() {
        return ++lastId;
    }

    /** Gives a location these frames as its lines. */
    void addLines(Message location, List<Frame> frames) throws IOException {
        for (Frame frame : frames) {
            SourceLocation place = frame.location();
            Message line = new Message().set(LINE_FUNCTION, functionOf(frame));
            location.add(
                    LOCATION_LINES,
                    place == null ? line : line.set(LINE_NUMBER, place.line()).set(LINE_COLUMN, place.column()));
        }
    }

    /** pprof has the file in the function, so one whose lines are in several files is several. */
    private long functionOf(Frame frame) throws IOException {
        String linkageName = Objects.requireNonNullElse(frame.linkageName(), "");
        String file = frame.location() == null ? "" : frame.location().file();
        List<Object> key = List.of(linkageName, file, frame.declarationLine());
        Long id = functions.get(key);
        if (id == null) {
            id = newId();
            functions.put(key, id);
            write(
                    FUNCTIONS,
                    new Message()
                            .set(ID, id)
                            .set(FUNCTION_NAME, string(Objects.requireNonNullElse(frame.shortName(), "")))
                            .set(FUNCTION_LINKAGE_NAME, string(linkageName))
                            .set(FUNCTION_FILE, string(file))
                            .set(FUNCTION_START_LINE, frame.declarationLine()));
        }
        return id;
    }

    /** Says what is now known of a mapping's locations, so that pprof does not look for its file. */
    static Message marked(Message mapping, List<Location> locations) {
        if (locations.stream().anyMatch(location -> Location.isNamed(location.frames()))) {
            mapping.set(MAPPING_HAS_FUNCTIONS, 1);
        }
        if (locations.stream()
                .flatMap(location -> location.frames().stream())
                .anyMatch(frame -> frame.location() != null)) {
            mapping.set(MAPPING_HAS_FILES, 1).set(MAPPING_HAS_LINES, 1).set(MAPPING_HAS_INLINED_CALLS, 1);
        }
        return mapping;
    }
}
