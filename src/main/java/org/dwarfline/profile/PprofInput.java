package org.dwarfline.profile;

import static org.dwarfline.internal.format.pprof.Pprof.DEFAULT_SAMPLE_TYPE;
import static org.dwarfline.internal.format.pprof.Pprof.FUNCTIONS;
import static org.dwarfline.internal.format.pprof.Pprof.FUNCTION_FILE;
import static org.dwarfline.internal.format.pprof.Pprof.FUNCTION_LINKAGE_NAME;
import static org.dwarfline.internal.format.pprof.Pprof.FUNCTION_NAME;
import static org.dwarfline.internal.format.pprof.Pprof.FUNCTION_START_LINE;
import static org.dwarfline.internal.format.pprof.Pprof.ID;
import static org.dwarfline.internal.format.pprof.Pprof.LINE_COLUMN;
import static org.dwarfline.internal.format.pprof.Pprof.LINE_FUNCTION;
import static org.dwarfline.internal.format.pprof.Pprof.LINE_NUMBER;
import static org.dwarfline.internal.format.pprof.Pprof.LOCATIONS;
import static org.dwarfline.internal.format.pprof.Pprof.LOCATION_ADDRESS;
import static org.dwarfline.internal.format.pprof.Pprof.LOCATION_LINES;
import static org.dwarfline.internal.format.pprof.Pprof.LOCATION_MAPPING;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPINGS;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_BUILD_ID;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_FILE;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_LIMIT;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_OFFSET;
import static org.dwarfline.internal.format.pprof.Pprof.MAPPING_START;
import static org.dwarfline.internal.format.pprof.Pprof.SAMPLES;
import static org.dwarfline.internal.format.pprof.Pprof.SAMPLE_LOCATIONS;
import static org.dwarfline.internal.format.pprof.Pprof.SAMPLE_TYPES;
import static org.dwarfline.internal.format.pprof.Pprof.SAMPLE_VALUES;
import static org.dwarfline.internal.format.pprof.Pprof.STRINGS;
import static org.dwarfline.internal.format.pprof.Pprof.TYPE_NAME;
import static org.dwarfline.internal.format.pprof.Pprof.TYPE_UNIT;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.Numbering;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.format.pprof.Message;
import org.dwarfline.internal.format.pprof.Pprof;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.dwarfline.process.FileOffset;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeAddress;
import org.dwarfline.profile.Samples.ValueType;

/** pprof, with or without symbols. */
final class PprofInput implements InputKind {
    static final String UNKNOWN_KIND = "it is not perf.data, pprof, a heap profile or a JFR recording";

    @Override
    public boolean recognizes(Input input) {
        return Pprof.mayStart(input.head);
    }

    @Override
    public Samples read(Input input, Reading reading) throws IOException {
        OptionalLibrary.PROTOBUF.require();
        Message profile = new Message();
        byte[] bytes = input.bytes();
        String damage = null;
        try {
            profile.merge(bytes);
        } catch (IOException e) {
            damage = e.getMessage();
        }
        List<byte[]> strings = profile.strings(STRINGS);
        if (strings.isEmpty() || strings.getFirst().length != 0) {
            throw new IOException(UNKNOWN_KIND + ", or it was cut short before pprof's table of strings");
        }
        reading.requireNoPids();
        if (damage != null) {
            reading.notes().accept("the profile is damaged or cut short; these are the samples that it has");
        }
        return new Tables(
                        profile,
                        strings.stream().map(Text::of).toList(),
                        reading,
                        damage != null || input.wasCutShort())
                .samples();
    }

    private static final class Tables {
        private final Message profile;
        private final List<Text> strings;
        private final Reading reading;
        private final boolean isCutShort;
        private final Map<Long, Mapping> mappings = new HashMap<>();
        private final Set<Long> verifiable = new HashSet<>();
        private final Map<Long, Subprogram> functions = new HashMap<>();
        private final Numbering locationIds = new Numbering();
        private final IntList locations = new IntList();

        Tables(Message profile, List<Text> strings, Reading reading, boolean isCutShort) throws IOException {
            this.profile = profile;
            this.strings = strings;
            this.reading = reading;
            this.isCutShort = isCutShort;
            profile.forEach(MAPPINGS, this::addMapping);
            profile.forEach(FUNCTIONS, this::addFunction);
            profile.forEach(LOCATIONS, this::addLocation);
        }

        private Text text(Message message, int field) throws FormatException {
            long index = message.number(field);
            if (Unsigned.less(index, strings.size())) {
                return strings.get((int) index);
            }
            if (isCutShort) {
                return strings.getFirst();
            }
            throw new FormatException("pprof's table has no string " + Long.toUnsignedString(index));
        }

        private void addMapping(Message entry) throws IOException {
            String buildId = Modules.asBuildId(text(entry, MAPPING_BUILD_ID).toString());
            String path = text(entry, MAPPING_FILE).toString();
            List<Path> given = reading.modules().given;
            // The first mapping is the program's, whose path some writers do not know.
            if (path.isEmpty() && mappings.isEmpty() && buildId == null && !given.isEmpty()) {
                path = given.getFirst().toString();
            }
            long start = entry.number(MAPPING_START);
            long limit = entry.number(MAPPING_LIMIT);
            long offset = entry.number(MAPPING_OFFSET);
            AddressRange range = new AddressRange(start, limit == 0 ? -1 : limit);
            if (path.startsWith(Kernel.NAME)) {
                mappings.put(
                        entry.number(ID),
                        new Kernel(reading, () -> false)
                                .image(path, range, offset != 0 ? offset : start, () -> buildId));
            } else if (!path.isEmpty() || buildId != null) {
                NativeModule module = reading.modules().module(BinaryId.of(path.isEmpty() ? null : path, buildId));
                // A writer that knows no mappings gives one for all addresses, and these are then the file's own.
                mappings.put(
                        entry.number(ID),
                        start == 0 && offset == 0 && range.end() == -1
                                ? Mapping.ofLinkAddress(module, range, Address.of(0))
                                : Mapping.ofFileOffset(module, range, new FileOffset(offset)));
            }
            if (buildId != null) {
                verifiable.add(entry.number(ID));
            }
        }

        private void addFunction(Message entry) throws FormatException {
            Text name = text(entry, FUNCTION_NAME);
            Text linkageName = text(entry, FUNCTION_LINKAGE_NAME);
            Text only = name.length() == 0 ? linkageName : name;
            boolean hasBoth = linkageName.length() > 0 && !only.equals(linkageName);
            Text known = hasBoth
                    ? Text.name(linkageName.toBytes(), _ -> name)
                    : reading.modules().demangling(only);
            functions.put(
                    entry.number(ID),
                    new Subprogram(known.length() == 0 ? null : known, null, text(entry, FUNCTION_FILE), (int)
                            entry.number(FUNCTION_START_LINE)));
        }

        private void addLocation(Message entry) throws IOException {
            if (locationIds.numberOf(entry.number(ID)) != locations.size()) {
                throw new FormatException("two of pprof's locations have one id");
            }
            List<Frame> frames = framesOf(entry.messages(LOCATION_LINES));
            Mapping mapping = mappings.get(entry.number(LOCATION_MAPPING));
            // Names are not traded for those of a file that may be another build.
            boolean isEnough = Location.isNamed(frames)
                    && (frames.getFirst().location() != null || !verifiable.contains(entry.number(LOCATION_MAPPING)));
            locations.add(reading.locations()
                    .add(
                            isEnough
                                    ? Location.of(mapping, frames)
                                    : new Location(
                                            mapping, RuntimeAddress.exact(entry.number(LOCATION_ADDRESS)), frames)));
        }

        private List<Frame> framesOf(List<Message> lines) {
            List<Frame> frames = new ArrayList<>();
            for (Message line : lines) {
                Subprogram function = functions.getOrDefault(line.number(LINE_FUNCTION), Subprogram.UNKNOWN);
                Text file = function.declarationFile();
                SourceLocation place = file == null || line.number(LINE_NUMBER) == 0
                        ? null
                        : new SourceLocation(file, (int) line.number(LINE_NUMBER), (int) line.number(LINE_COLUMN), 0);
                frames.add(new Frame(function, place, frames.size() + 1 < lines.size(), Frame.NO_ADDRESS));
            }
            return List.copyOf(frames);
        }

        Samples samples() throws IOException {
            List<ValueType> types = new ArrayList<>();
            profile.forEach(
                    SAMPLE_TYPES,
                    type -> types.add(new ValueType(
                            text(type, TYPE_NAME).toString(),
                            text(type, TYPE_UNIT).toString())));
            if (types.isEmpty()) {
                throw new FormatException("the pprof profile has no sample type");
            }
            int stated = types.stream()
                    .map(ValueType::name)
                    .toList()
                    .indexOf(text(profile, DEFAULT_SAMPLE_TYPE).toString());
            Samples samples = new Samples(types, reading.chosenAmong(types, stated >= 0 ? stated : types.size() - 1));
            int countType = types.indexOf(ValueType.SAMPLES);
            profile.forEach(SAMPLES, sample -> {
                long[] values = sample.numbers(SAMPLE_VALUES);
                if (values.length != types.size()) {
                    throw new FormatException(
                            "a sample has " + values.length + " values, but the profile " + types.size() + " types");
                }
                samples.add(
                        stackOf(sample), countType < 0 ? 1 : Math.max(values[countType], -values[countType]), values);
            });
            samples.source = new PprofSource(profile, locations);
            return samples;
        }

        private IntList stackOf(Message sample) throws IOException {
            IntList stack = new IntList();
            for (long id : sample.numbers(SAMPLE_LOCATIONS)) {
                int index = locationIds.find(id);
                stack.add(index < 0 ? Locations.UNKNOWN : locations.get(index));
            }
            return stack;
        }
    }
}
