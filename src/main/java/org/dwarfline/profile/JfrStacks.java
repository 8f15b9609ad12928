package org.dwarfline.profile;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** Sums the stacks of a JFR recording. Its libraries are listed after its samples, so addresses are placed last. */
final class JfrStacks {
    /** Those that sample time, of which the first that a recording has is the default. */
    private static final List<String> TIME_EVENTS =
            List.of("jdk.ExecutionSample", "jdk.CPUTimeSample", "profiler.WallClockSample");

    /** What async-profiler gives as the signature of a frame that is not Java's. */
    private static final String NO_SIGNATURE = "()L;";

    private static final Pattern ADDRESS = Pattern.compile("0x\\p{XDigit}{1,16}");
    private static final int MAX_REMEMBERED = 1 << 16;
    private static final int PROGRESS_STEP = 1 << 12;

    private enum Kind {
        JAVA,
        INLINED_JAVA,
        NATIVE,
        KERNEL,
        ADDRESS
    }

    private record Entry(Kind kind, String name, int line) {}

    private final Reading reading;
    private final JfrLibraries libraries;
    private final Map<Entry, Integer> numbers = new HashMap<>();
    private final List<Entry> entries = new ArrayList<>();
    /** By event. Their items are indexes of {@link #entries}. */
    private final NavigableMap<String, StackTable> stacks = new TreeMap<>();
    /** The JDK gives one object for all uses of a stack in a chunk, and is slow to read its frames. */
    private final IdentityHashMap<RecordedStackTrace, IntList> remembered = new IdentityHashMap<>();

    private JfrStacks(Reading reading) {
        this.reading = reading;
        libraries = new JfrLibraries(reading);
    }

    static Samples read(Path file, Reading reading) throws IOException {
        JfrStacks reader = new JfrStacks(reading);
        try (RecordingFile recording = new RecordingFile(file)) {
            for (long count = 1; recording.hasMoreEvents(); count++) {
                reader.add(recording.readEvent());
                if (count % PROGRESS_STEP == 0) {
                    reading.progress().accept(count);
                }
            }
        } catch (IOException | RuntimeException | InternalError | StackOverflowError e) {
            // The JDK's parser trusts its input, and fails in any of these ways.
            if (reader.stacks.isEmpty()) {
                throw new IOException(
                        "the recording is damaged, or was cut short before its first chunk's stacks were written: " + e,
                        e);
            }
            reading.notes().accept("the recording is damaged or cut short; these are the samples before that");
        }
        return reader.samples();
    }

    private void add(RecordedEvent event) {
        String name = event.getEventType().getName();
        RecordedStackTrace trace = event.getStackTrace();
        if (name.equals("jdk.NativeLibrary")) {
            libraries.add(
                    Objects.requireNonNullElse(event.getString("name"), ""),
                    new AddressRange(event.getLong("baseAddress"), event.getLong("topAddress")));
        } else if (trace != null || TIME_EVENTS.contains(name)) {
            if (remembered.size() > MAX_REMEMBERED) {
                remembered.clear();
            }
            IntList stack = trace == null ? new IntList() : remembered.computeIfAbsent(trace, this::stackOf);
            StackTable table = stacks.computeIfAbsent(name, _ -> new StackTable(1));
            table.add(table.numberOf(stack), 0, event.hasField("samples") ? event.getLong("samples") : 1);
        }
    }

    private IntList stackOf(RecordedStackTrace trace) {
        IntList stack = new IntList();
        for (RecordedFrame frame : trace.getFrames()) {
            stack.add(numbers.computeIfAbsent(entryOf(frame), entry -> {
                entries.add(entry);
                return entries.size() - 1;
            }));
        }
        return stack;
    }

    private static Entry entryOf(RecordedFrame frame) {
        RecordedMethod method = frame.getMethod();
        String name = method.getName();
        if (NO_SIGNATURE.equals(method.getDescriptor())) {
            return new Entry(
                    ADDRESS.matcher(name).matches()
                            ? Kind.ADDRESS
                            : "Kernel".equals(frame.getType()) ? Kind.KERNEL : Kind.NATIVE,
                    name,
                    0);
        }
        return new Entry(
                "Inlined".equals(frame.getType()) ? Kind.INLINED_JAVA : Kind.JAVA,
                method.getType().getName() + "." + name,
                Math.max(0, frame.getLineNumber()));
    }

    private Samples samples() throws IOException {
        Samples samples = new Samples(List.of(Samples.ValueType.SAMPLES), 0);
        String chosen = choose();
        int[] locations = entries.stream().mapToInt(this::locationOf).toArray();
        stacks.forEach((event, table) -> {
            if (event.equals(chosen)) {
                for (int stack = 0; stack < table.size(); stack++) {
                    samples.add(placed(table, stack, locations), table.sum(stack, 0), table.sum(stack, 0));
                }
            } else {
                reading.noteOtherEvent(
                        event,
                        IntStream.range(0, table.size())
                                .mapToLong(stack -> table.sum(stack, 0))
                                .sum());
            }
        });
        if (entries.stream().noneMatch(entry -> entry.kind == Kind.ADDRESS)
                && entries.stream().anyMatch(entry -> entry.kind == Kind.NATIVE)) {
            reading.notes()
                    .accept("its native frames have no addresses, which async-profiler adds with features=pcaddr");
        }
        return samples;
    }

    private @Nullable String choose() throws IOException {
        String wanted = reading.event();
        if (wanted == null) {
            return Stream.concat(TIME_EVENTS.stream(), stacks.keySet().stream())
                    .filter(stacks::containsKey)
                    .findFirst()
                    .orElse(null);
        }
        return stacks.keySet().stream()
                .filter(name -> name.equals(wanted) || name.endsWith("." + wanted))
                .findFirst()
                .orElseThrow(() -> reading.noSuchEvent(stacks.keySet()));
    }

    private int locationOf(Entry entry) {
        if (entry.kind == Kind.ADDRESS) {
            return Locations.UNKNOWN;
        }
        // A recording has no names of source files.
        SourceLocation place = entry.line == 0 ? null : new SourceLocation(Text.of(""), entry.line, 0, 0);
        Frame frame = new Frame(
                Location.frameNamed(entry.name).subprogram(), place, entry.kind == Kind.INLINED_JAVA, Frame.NO_ADDRESS);
        return reading.locations().add(Location.of(null, List.of(frame)));
    }

    /** The address is a frame of its own on top. It takes the place of the function that it is in, below any of the kernel. */
    private IntList placed(StackTable table, int stack, int[] locations) {
        IntList placed = new IntList();
        Entry address = null;
        for (int i = 0; i < table.depth(stack); i++) {
            Entry entry = entries.get(table.item(stack, i));
            int location = locations[table.item(stack, i)];
            if (entry.kind == Kind.ADDRESS) {
                address = entry;
                continue;
            }
            if (address != null && entry.kind == Kind.NATIVE) {
                location = libraries
                        .locationAt(Numbers.hex(address.name), entry.name)
                        .orElse(location);
            }
            address = entry.kind == Kind.KERNEL ? address : null;
            placed.add(location);
        }
        return placed;
    }
}
