package org.dwarfline.profile;

import static org.dwarfline.internal.format.pprof.Pprof.DEFAULT_SAMPLE_TYPE;
import static org.dwarfline.internal.format.pprof.Pprof.ID;
import static org.dwarfline.internal.format.pprof.Pprof.LOCATIONS;
import static org.dwarfline.internal.format.pprof.Pprof.LOCATION_ADDRESS;
import static org.dwarfline.internal.format.pprof.Pprof.LOCATION_MAPPING;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPINGS;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_BUILD_ID;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_FILE;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_LIMIT;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_OFFSET;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_START;
import static org.dwarfline.internal.format.pprof.Pprof.PERIOD_TYPE;
import static org.dwarfline.internal.format.pprof.Pprof.SAMPLES;
import static org.dwarfline.internal.format.pprof.Pprof.SAMPLE_LOCATIONS;
import static org.dwarfline.internal.format.pprof.Pprof.SAMPLE_TYPES;
import static org.dwarfline.internal.format.pprof.Pprof.SAMPLE_VALUES;
import static org.dwarfline.internal.format.pprof.Pprof.TYPE_NAME;
import static org.dwarfline.internal.format.pprof.Pprof.TYPE_UNIT;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.dwarfline.Binary;
import org.dwarfline.internal.format.pprof.Message;
import org.dwarfline.process.FileOffset;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.NativeModule;

/** Writes samples as pprof. */
final class PprofWriter {
    private static final int BUFFER_SIZE = 1 << 16;

    /** Unlike closing, this leaves the stream below it open. */
    private static final class Gzip extends GZIPOutputStream {
        Gzip(OutputStream target) throws IOException {
            super(target, BUFFER_SIZE);
        }

        @Override
        public void close() throws IOException {
            try (Deflater _ = def) {
                finish();
            }
        }
    }

    private final ResolvedSamples samples;
    private final PprofTables tables;
    /** By the number of a location; 0 until it is written. */
    private final long[] locationIds;

    private final Map<Mapping, Long> mappingIds = new HashMap<>();
    private final Map<Mapping, List<Location>> locationsIn = new LinkedHashMap<>();

    private PprofWriter(ResolvedSamples samples, OutputStream out) {
        this.samples = samples;
        tables = new PprofTables(out);
        locationIds = new long[samples.locations().size()];
    }

    static void write(ResolvedSamples samples, OutputStream target) throws IOException {
        try (OutputStream out = new BufferedOutputStream(new Gzip(target), BUFFER_SIZE)) {
            new PprofWriter(samples, out).writeAll(out);
        }
    }

    private void writeAll(OutputStream out) throws IOException {
        // These come first, so that the first keeps its strings and ids where they were.
        List<PprofCopy> copies = new ArrayList<>();
        for (Samples input : samples.inputs()) {
            if (input.source != null) {
                copies.add(new PprofCopy(input.source, tables));
            }
        }
        for (int i = 0; i < copies.size(); i++) {
            copies.get(i).write(samples.locations(), i == 0, out);
        }
        if (copies.isEmpty()) {
            for (Samples.ValueType type : samples.inputs().getFirst().types) {
                tables.write(SAMPLE_TYPES, typeOf(type));
            }
            new Message()
                    .add(PERIOD_TYPE, typeOf(samples.weight()))
                    .set(DEFAULT_SAMPLE_TYPE, tables.string(samples.weight().name()))
                    .writeTo(out);
        }
        for (Samples input : samples.inputs()) {
            for (int stack = 0; input.source == null && stack < input.stacks.size(); stack++) {
                writeSample(input, stack);
            }
        }
        writeMappings();
    }

    private Message typeOf(Samples.ValueType type) throws IOException {
        return new Message().set(TYPE_NAME, tables.string(type.name())).set(TYPE_UNIT, tables.string(type.unit()));
    }

    private void writeSample(Samples input, int stack) throws IOException {
        long[] ids = new long[input.stacks.depth(stack)];
        for (int i = 0; i < ids.length; i++) {
            int number = input.stacks.item(stack, i);
            if (locationIds[number] == 0) {
                locationIds[number] = writeLocation(samples.locations().get(number));
            }
            ids[i] = locationIds[number];
        }
        long[] values = new long[input.types.size()];
        Arrays.setAll(values, type -> input.value(stack, type));
        tables.write(SAMPLES, new Message().add(SAMPLE_LOCATIONS, ids).add(SAMPLE_VALUES, values));
    }

    private long writeLocation(Location location) throws IOException {
        long id = tables.newId();
        Message entry = new Message().set(ID, id).set(LOCATION_ADDRESS, location.address.instruction());
        if (location.mapping != null) {
            entry.set(LOCATION_MAPPING, mappingIds.computeIfAbsent(location.mapping, _ -> tables.newId()));
            locationsIn
                    .computeIfAbsent(location.mapping, _ -> new ArrayList<>())
                    .add(location);
        }
        tables.addLines(entry, location.frames());
        tables.write(LOCATIONS, entry);
        return id;
    }

    /** pprof takes the first for the program's. */
    private void writeMappings() throws IOException {
        List<Mapping> mappings = new ArrayList<>(locationsIn.keySet());
        mappings.sort(Comparator.comparing(mapping -> !mapping.module().name().startsWith("/")
                || mapping.module().name().contains(".so")));
        for (Mapping mapping : mappings) {
            NativeModule module = mapping.module();
            String buildId = samples.modules().recordedBuildId(module);
            Message entry = new Message()
                    .set(ID, Objects.requireNonNull(mappingIds.get(mapping)))
                    .set(MAPPING_START, mapping.range().start())
                    .set(MAPPING_LIMIT, mapping.range().end())
                    .set(
                            MAPPING_OFFSET,
                            mapping.fileOffset().map(FileOffset::value).orElse(0L))
                    .set(MAPPING_FILE, tables.string(module.name()))
                    .set(
                            MAPPING_BUILD_ID,
                            tables.string(
                                    buildId != null
                                            ? buildId
                                            : module.binary()
                                                    .flatMap(Binary::buildId)
                                                    .orElse("")));
            tables.write(MAPPINGS, PprofTables.marked(entry, Objects.requireNonNull(locationsIn.get(mapping))));
        }
    }
}
