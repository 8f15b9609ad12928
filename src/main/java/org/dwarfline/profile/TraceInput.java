package org.dwarfline.profile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.Strings;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.profile.Samples.ValueType;
import org.dwarfline.trace.CallTree;
import org.dwarfline.trace.TraceReader;
import org.jspecify.annotations.Nullable;

/** Folders of LTTng traces with function entries and exits. A call counts as a sample. */
final class TraceInput implements InputKind {
    private static final List<ValueType> TYPES =
            List.of(new ValueType("calls", "count"), new ValueType("time", "nanoseconds"));

    /** Turns a tree into stacks. */
    private static final class Walk {
        private final Samples samples;
        private final Locations locations;
        private final IdentityHashMap<Frame, Integer> numbers = new IdentityHashMap<>();
        /** The locations from the outermost call to the one being visited. */
        private final List<Integer> path = new ArrayList<>();

        Walk(Samples samples, Locations locations) {
            this.samples = samples;
            this.locations = locations;
        }

        /** The tree's limit on depth bounds the recursion. */
        void visit(CallTree call) {
            path.add(locationOf(call));
            IntList stack = new IntList();
            path.reversed().forEach(stack::add);
            samples.add(stack, call.calls(), call.calls(), call.selfNanos());
            for (CallTree callee : call.callees()) {
                visit(callee);
            }
            path.removeLast();
        }

        /** What is inlined at a function's first instruction is no part of its name. */
        private int locationOf(CallTree call) {
            List<Frame> frames = call.function().frames();
            Miss miss = call.function().miss();
            return Location.isNamed(frames)
                    ? numbers.computeIfAbsent(frames.getLast(), function -> add(function, miss))
                    : add(Location.frameNamed(call.name()), miss);
        }

        private int add(Frame function, @Nullable Miss miss) {
            Location location = Location.of(null, List.of(function));
            location.resolution = new Resolution(location.recorded, miss);
            return locations.add(location);
        }
    }

    @Override
    public boolean recognizes(Input input) {
        return input.path != null && Files.isDirectory(input.path);
    }

    @Override
    public Samples read(Input input, Reading reading) throws IOException {
        Samples samples = new Samples(TYPES, reading.chosenAmong(TYPES, TYPES.size() - 1));
        TraceReader.Builder settings =
                TraceReader.builder(reading.modules().symbolizer).warnings(reading.notes());
        reading.modules().given.forEach(settings::file);
        reading.pids().forEach(settings::pid);
        TraceReader trace = open(settings, Objects.requireNonNull(input.path));
        CallTree root = trace.callTree();
        if (root.callees().isEmpty() && !trace.damage().isEmpty()) {
            throw new IOException(trace.damage().getFirst());
        }
        if (root.callees().isEmpty()) {
            throw new IOException("it has no function entries" + (reading.pids().isEmpty() ? "" : " in those processes")
                    + "; they need -finstrument-functions, liblttng-ust-cyg-profile.so and its events");
        }
        root.callees().forEach(new Walk(samples, reading.locations())::visit);
        return samples;
    }

    /** The caller names the folder. */
    private static TraceReader open(TraceReader.Builder settings, Path folder) throws IOException {
        try {
            return settings.open(folder);
        } catch (IOException e) {
            throw new IOException(Strings.CS.removeStart(e.getMessage(), folder + ": "), e);
        }
    }
}
