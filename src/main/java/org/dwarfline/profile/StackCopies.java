package org.dwarfline.profile;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.format.perf.PerfEvent;
import org.dwarfline.internal.format.perf.PerfHeader;
import org.dwarfline.internal.format.perf.PerfSample;
import org.dwarfline.internal.unwind.Backtrace;
import org.dwarfline.internal.unwind.CallFrames;
import org.dwarfline.internal.unwind.Code;
import org.dwarfline.internal.unwind.Machine;
import org.dwarfline.internal.unwind.Registers;
import org.dwarfline.internal.unwind.StackMemory;
import org.dwarfline.internal.unwind.Unwinder;
import org.dwarfline.process.FileOffset;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.NativeModule;

/** Unwinds the copies of stacks that {@code perf record --call-graph dwarf} takes. */
final class StackCopies implements Closeable {
    /** A copy has at most 64 KiB, and a frame at least a word. */
    private static final int MAX_FRAMES = 8192;

    private static final int MAX_CAUSES = 100;
    private static final Pattern ADDRESS = Pattern.compile(" at 0x\\p{XDigit}+");
    /** perf's registers for x86-64 end before this one, and those for AArch64 have it: the program counter. */
    private static final long AARCH64_PC = 1L << 32;

    private final Reading reading;
    private final PerfHeader header;
    private final PerfModules perfModules;
    private final Map<NativeModule, CallFrames> callFrames = new HashMap<>();
    private final Function<Mapping, Code> codeOf = this::codeOf;
    private final Map<String, Long> earlyEnds = new HashMap<>();
    private long earlyEndCount;

    StackCopies(Reading reading, PerfHeader header, PerfModules perfModules) {
        this.reading = reading;
        this.header = header;
        this.perfModules = perfModules;
    }

    /** Adds the frames of the sample's process, as far as they can be found. */
    void unwind(PerfEvent event, PerfSample sample, SampledProcess process, IntList stack) {
        String architecture = Objects.requireNonNullElse(
                header.architecture(), (event.userRegisters() & AARCH64_PC) != 0 ? "aarch64" : "x86_64");
        Machine machine = sample.is64Bit() ? Machine.of(architecture) : null;
        if (machine == null) {
            endEarly("only the stacks of 64-bit processes on x86-64 and AArch64 can be unwound");
            return;
        }
        Registers registers = Registers.ofPerf(machine, event.userRegisters(), sample.registers());
        StackMemory memory = StackMemory.ofCopy(
                registers.stackPointer(), sample.stackBytes(), sample.stackStart(), sample.stackSize());
        Backtrace frames = Unwinder.unwind(registers, memory, address -> process.codeAt(address, codeOf), MAX_FRAMES);
        for (int i = 0; i < frames.size(); i++) {
            stack.add(process.locationAt(frames.value(i), !frames.isExact(i), reading.locations()));
        }
        String cause = frames.earlyEnd();
        if (cause != null) {
            endEarly(cause);
        }
    }

    private void endEarly(String cause) {
        earlyEndCount++;
        // Causes that differ only in an address are one.
        String kind = ADDRESS.matcher(cause).replaceAll("");
        if (earlyEnds.size() < MAX_CAUSES || earlyEnds.containsKey(kind)) {
            earlyEnds.merge(kind, 1L, Long::sum);
        }
    }

    private Code codeOf(Mapping mapping) {
        Optional<FileOffset> offset = mapping.fileOffset();
        if (offset.isEmpty()) {
            return Code.GENERATED;
        }
        CallFrames frames = callFrames.computeIfAbsent(
                mapping.module(), module -> reading.modules().callFrames(module, perfModules.isThisRelease()));
        return Code.ofFileOffset(frames, mapping.range().start(), offset.get().value());
    }

    void noteEarlyEnds() {
        earlyEnds.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .ifPresent(commonest -> reading.notes()
                        .accept(earlyEndCount + " of its stacks could not be unwound to the end, "
                                + (commonest.getValue() == earlyEndCount ? "" : commonest.getValue() + " of them ")
                                + "because " + commonest.getKey()));
    }

    @Override
    public void close() throws IOException {
        for (CallFrames frames : callFrames.values()) {
            frames.close();
        }
    }
}
