package org.dwarfline.profile;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.dwarfline.Binary;
import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;

/** Writes LLVM's text sample profile, from the instructions that samples were taken on. */
final class AutoFdoWriter {
    /** A function, or one inlined copy of it. A place's key has its line offset above its discriminator. */
    private static final class Body {
        final SortedMap<Long, Long> counts = new TreeMap<>();
        final SortedMap<Long, SortedMap<String, Body>> inlinedCalls = new TreeMap<>();
        long total;
        long atEntry;
    }

    /** LLVM keeps this much of a line offset, which is negative where a macro comes from further up. */
    private static final int OFFSET_MASK = 0xffff;

    private AutoFdoWriter() {}

    static long write(ResolvedSamples samples, Binary binary, OutputStream out) throws IOException {
        long[] counts = new long[samples.locations().size()];
        for (Samples input : samples.inputs()) {
            for (int stack = 0; stack < input.stacks.size(); stack++) {
                counts[input.stacks.item(stack, 0)] += input.count(stack);
            }
        }
        SortedMap<String, Body> functions = new TreeMap<>();
        long inBinary = 0;
        for (int number = 0; number < counts.length; number++) {
            Location location = samples.locations().get(number);
            if (counts[number] > 0 && isIn(location, binary)) {
                inBinary += counts[number];
                add(location, counts[number], functions);
            }
        }
        if (functions.isEmpty()) {
            throw new IOException(
                    binary
                            + (inBinary == 0
                                    ? ": no sample was taken in this build of it"
                                    : ": its samples have no lines within functions; build it with -g, or with -gline-tables-only -fdebug-info-for-profiling"));
        }
        StringBuilder text = new StringBuilder();
        functions.forEach((name, body) -> {
            text.append(name + ":" + body.total + ":" + body.atEntry + "\n");
            append(body, " ", text);
        });
        out.write(text.toString().getBytes(StandardCharsets.UTF_8));
        return functions.values().stream().mapToLong(body -> body.total).sum();
    }

    private static boolean isIn(Location location, Binary binary) {
        return location.mapping != null
                && location.linkAddress != null
                && location.mapping
                        .module()
                        .binary()
                        .filter(found -> binary.buildId().isPresent()
                                ? binary.buildId().equals(found.buildId())
                                : binary.toString().equals(found.toString()))
                        .isPresent();
    }

    private static void add(Location location, long count, SortedMap<String, Body> functions) {
        List<Frame> frames = location.frames().reversed();
        if (frames.isEmpty() || !frames.stream().allMatch(AutoFdoWriter::hasPlace)) {
            return;
        }
        SortedMap<String, Body> candidates = functions;
        for (int i = 0; i < frames.size(); i++) {
            Frame frame = frames.get(i);
            Body body = candidates.computeIfAbsent(Objects.requireNonNull(frame.linkageName()), _ -> new Body());
            body.total += count;
            body.atEntry +=
                    location.linkAddress != null && location.linkAddress.value() == frame.startAddress() ? count : 0;
            if (i + 1 < frames.size()) {
                candidates = body.inlinedCalls.computeIfAbsent(placeOf(frame), _ -> new TreeMap<>());
            } else {
                body.counts.merge(placeOf(frame), count, Long::sum);
            }
        }
    }

    private static boolean hasPlace(Frame frame) {
        return frame.linkageName() != null
                && frame.declarationLine() != 0
                && frame.location() != null
                && frame.location().line() != 0;
    }

    private static long placeOf(Frame frame) {
        SourceLocation place = Objects.requireNonNull(frame.location());
        return (long) ((place.line() - frame.declarationLine()) & OFFSET_MASK) << Integer.SIZE
                | baseDiscriminator(place.discriminator());
    }

    /** LLVM packs three numbers into DWARF's discriminator, and matches samples by the first. It accepts the raw value silently. */
    static int baseDiscriminator(int raw) {
        int bits = raw >>> 1;
        return (raw & 1) != 0 ? 0 : (bits & 0x20) != 0 ? ((bits >>> 1) & 0xfe0) | (bits & 0x1f) : bits & 0x1f;
    }

    private static void append(Body body, String indent, StringBuilder text) {
        body.counts.forEach((place, count) -> text.append(indent + spelled(place) + count + "\n"));
        body.inlinedCalls.forEach((place, callees) -> callees.forEach((name, callee) -> {
            text.append(indent + spelled(place) + name + ":" + callee.total + "\n");
            append(callee, indent + " ", text);
        }));
    }

    private static String spelled(long place) {
        return (place >>> Integer.SIZE) + ((int) place == 0 ? "" : "." + (int) place) + ": ";
    }
}
