package org.dwarfline.internal.format.heap;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.internal.text.Line;
import org.dwarfline.internal.text.LineReader;
import org.dwarfline.internal.text.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * A heap profile of jemalloc or gperftools.
 *
 * @param maps the lines that follow MAPPED_LIBRARIES, as in /proc/PID/maps
 * @param unreadLines how many lines before those have no known form
 */
public record HeapProfile(List<Allocations> allocations, List<String> maps, long unreadLines) {
    /**
     * What one stack allocated, with sampling made up for.
     *
     * @param stack return addresses, innermost first
     * @param values objects and bytes allocated in all, then objects and bytes still in use
     */
    @SuppressWarnings("ArrayRecordComponent") // They are never compared.
    public record Allocations(long[] stack, long[] values) {}

    private static final int MAX_LINE_LENGTH = 1 << 20;
    private static final String MAPS = "MAPPED_LIBRARIES:";
    private static final Pattern START = Pattern.compile("\\W*(heap_v2/\\d|heap profile:)");
    private static final Pattern PERIOD = Pattern.compile("heap(z?_v2)?/(\\d{1,18})");
    private static final Pattern COUNTS = Pattern.compile(
            "(t\\*:|t\\d+:)?\\s*(\\d{1,18}):\\s*(\\d{1,18})\\s*\\[\\s*(\\d{1,18}):\\s*(\\d{1,18})\\s*]");
    private static final Pattern ADDRESS = Pattern.compile("0[xX]" + Numbers.HEX);

    public static boolean recognizes(byte[] head) {
        return START.matcher(new String(head, StandardCharsets.UTF_8)).lookingAt();
    }

    /** gperftools has a stack after its counts on one line. jemalloc has it first, and then a line for all threads and one for each. */
    public static HeapProfile read(InputStream in) throws IOException {
        LineReader lines = new LineReader(in, MAX_LINE_LENGTH, null);
        double period = periodOf(Objects.requireNonNullElse(next(lines), ""));
        List<Allocations> allocations = new ArrayList<>();
        long unread = 0;
        long[] stack = null;
        for (String line; (line = next(lines)) != null && !line.equals(MAPS); ) {
            Matcher counts = COUNTS.matcher(line);
            if (line.startsWith("@")) {
                stack = addresses(line);
            } else if (!counts.lookingAt()) {
                // Newer versions of jemalloc add lines about single objects.
                unread += line.startsWith("#") || line.startsWith("f:") ? 0 : 1;
            } else if (counts.group(1) == null) {
                allocations.add(new Allocations(addresses(line), values(counts, period)));
            } else if (counts.group(1).equals("t*:") && stack != null) {
                allocations.add(new Allocations(stack, values(counts, period)));
                stack = null;
            }
        }
        List<String> maps = new ArrayList<>();
        for (String line; (line = next(lines)) != null; ) {
            maps.add(line);
        }
        return new HeapProfile(allocations, maps, unread);
    }

    /** The next that is not blank. */
    private static @Nullable String next(LineReader lines) throws IOException {
        for (Line line; (line = lines.nextWords(true)) != null; ) {
            if (!line.isAtEnd()) {
                return line.takeRest();
            }
        }
        return null;
    }

    /** The mean number of bytes between samples; 0 if every allocation was counted. The first version stated twice that. */
    private static double periodOf(String header) {
        Matcher period = PERIOD.matcher(header);
        return period.find() ? Long.parseLong(period.group(2)) / (period.group(1) == null ? 2.0 : 1) : 0;
    }

    private static long[] addresses(String line) {
        return ADDRESS.matcher(line)
                .results()
                .mapToLong(address -> Numbers.hex(address.group(1)))
                .toArray();
    }

    /** An object of some size is sampled with the probability 1 - exp(-size / period). */
    private static long[] values(Matcher counts, double period) {
        long[] values = new long[4];
        for (int at = 0; at < values.length; at += 2) {
            long objects = Long.parseLong(counts.group(4 - at));
            long bytes = Long.parseLong(counts.group(5 - at));
            boolean isSampled = period > 1 && objects > 0 && bytes > 0;
            double chance = isSampled ? -Math.expm1(-(double) bytes / objects / period) : 1;
            values[at] = Math.round(objects / chance);
            values[at + 1] = Math.round(bytes / chance);
        }
        return values;
    }
}
