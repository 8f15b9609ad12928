package org.dwarfline.profile;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.format.perf.PerfEvent;
import org.dwarfline.internal.format.perf.PerfHeader;
import org.dwarfline.internal.format.perf.PerfListener;
import org.dwarfline.internal.format.perf.PerfSample;
import org.dwarfline.internal.format.perf.PerfSample.Context;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Text;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.NativeModule;
import org.dwarfline.profile.Samples.ValueType;
import org.jspecify.annotations.Nullable;

/** Follows a recording's processes, and sums the stacks of the samples that were asked for. */
final class PerfStacks implements PerfListener {
    private static final int PROGRESS_STEP = 1 << 12;

    private final Reading reading;
    private final PerfHeader header;
    private final PerfModules modules;
    private final StackCopies copies;
    private final SampledProcess kernel = new SampledProcess(new AddressSpace());
    private final Map<Integer, SampledProcess> processes = new HashMap<>();
    private final IntList stack = new IntList();
    private final Map<String, Long> otherEvents = new TreeMap<>();

    /** Known at the first sample, by when a pipe has named its events. */
    private List<PerfEvent> chosen = List.of();

    private @Nullable Samples samples;
    private long count;
    private long ofOtherProcesses;
    private long deferred;

    PerfStacks(Reading reading, PerfHeader header, PerfModules modules, StackCopies copies) {
        this.reading = reading;
        this.header = header;
        this.modules = modules;
        this.copies = copies;
    }

    private SampledProcess process(int pid) {
        return processes.computeIfAbsent(pid, _ -> new SampledProcess(new AddressSpace()));
    }

    @Override
    public void mapped(Mmap mmap) {
        (mmap.isKernel() ? kernel : process(mmap.pid())).map(modules.mappingOf(mmap));
    }

    @Override
    public void forked(int pid, int parentPid) {
        processes.put(pid, process(parentPid).fork());
    }

    @Override
    public void executed(int pid) {
        processes.remove(pid);
    }

    @Override
    public void exited(int pid) {
        process(pid).dropCache();
    }

    @Override
    public void generatedInKernel(AddressRange range, String name) {
        kernel.map(Mapping.ofImage(NativeModule.generated(Kernel.NAME, Text.of(name)), range));
    }

    @Override
    public void sampled(PerfEvent event, long period, PerfSample sample) throws IOException {
        Samples sums = samples();
        if (!chosen.contains(event)) {
            otherEvents.merge(event.name(), 1L, Long::sum);
        } else if (!reading.pids().isEmpty() && !reading.pids().contains((long) sample.pid())) {
            ofOtherProcesses++;
        } else {
            collectStack(event, sample, process(sample.pid()));
            sums.add(stack, 1, 1, period);
            if (++count % PROGRESS_STEP == 0) {
                reading.progress().accept(count);
            }
        }
    }

    private void collectStack(PerfEvent event, PerfSample sample, SampledProcess process) {
        stack.truncate(0);
        Context context = sample.context();
        boolean isReturn = false;
        boolean hasUserFrames = false;
        for (int i = 0; i < sample.chainLength() && context != Context.DEFERRED; i++) {
            long entry = sample.chainEntry(i);
            if (Context.isMarker(entry)) {
                context = Context.ofMarker(entry);
                isReturn = false;
            } else {
                addFrame(context, process, entry, isReturn);
                hasUserFrames |= context == Context.USER;
                isReturn = true;
            }
        }
        deferred += context == Context.DEFERRED ? 1 : 0;
        if (stack.size() == 0 && sample.context() != Context.USER) {
            addFrame(sample.context(), process, sample.ip(), false);
        }
        if (!hasUserFrames && sample.hasRegisters() && event.copiesStacks()) {
            copies.unwind(event, sample, process, stack);
        }
        if (stack.size() == 0) {
            addFrame(sample.context(), process, sample.ip(), false);
        }
    }

    private void addFrame(Context context, SampledProcess process, long address, boolean isReturn) {
        stack.add(
                context == Context.FOREIGN
                        ? Locations.UNKNOWN
                        : (context == Context.KERNEL ? kernel : process)
                                .locationAt(address, isReturn, reading.locations()));
    }

    private Samples samples() throws IOException {
        Samples made = samples;
        if (made == null) {
            chosen = choose();
            PerfEvent first = chosen.getFirst();
            ValueType period =
                    first.isClock() ? new ValueType("cpu", "nanoseconds") : new ValueType(first.name(), "count");
            made = new Samples(List.of(ValueType.SAMPLES, period), 1);
            samples = made;
        }
        return made;
    }

    /** "cycles" stands for "cycles:u", and for both "cpu_core/cycles/" and "cpu_atom/cycles/". */
    private List<PerfEvent> choose() throws IOException {
        List<PerfEvent> events = header.events();
        String wanted = reading.event();
        if (wanted == null) {
            return List.of(events.stream()
                    .filter(event -> !event.isDummy())
                    .findFirst()
                    .orElse(events.getFirst()));
        }
        List<PerfEvent> exact =
                events.stream().filter(event -> event.name().equals(wanted)).toList();
        List<PerfEvent> found = !exact.isEmpty()
                ? exact
                : events.stream()
                        .filter(event -> ArrayUtils.contains(StringUtils.split(event.name(), ":/,"), wanted))
                        .toList();
        if (found.isEmpty()) {
            throw reading.noSuchEvent(events.stream().map(PerfEvent::name).toList());
        }
        return found;
    }

    Samples finish() throws IOException {
        Samples sums = samples();
        otherEvents.forEach(reading::noteOtherEvent);
        if (ofOtherProcesses > 0) {
            reading.notes().accept(ofOtherProcesses + " samples of other processes were left out");
        }
        if (deferred > 0) {
            reading.notes()
                    .accept(deferred
                            + " samples have only their kernel frames, since deferred call chains are not read");
        }
        if (chosen.stream().anyMatch(PerfEvent::hasBranchStacks)) {
            reading.notes().accept("its branch stacks were not used");
        }
        return sums;
    }
}
