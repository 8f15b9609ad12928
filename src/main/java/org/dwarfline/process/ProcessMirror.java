package org.dwarfline.process;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dwarfline.Symbolizer;

/** Keeps an address space like that of a live process. */
final class ProcessMirror {
    private final Symbolizer symbolizer;
    private final long pid;
    /** Tells the process from a later one with its number. */
    private final Optional<ProcessHandle> handle;

    private final Map<MapsEntry, Mapping> files = new HashMap<>();
    private List<Mapping> shown = List.of();
    private long lastTime = AddressSpace.BEGINNING;

    ProcessMirror(Symbolizer symbolizer, long pid) {
        this.symbolizer = symbolizer;
        this.pid = pid;
        handle = ProcessHandle.of(pid);
    }

    synchronized void refresh(AddressSpace space) throws IOException {
        refresh(space, lastTime);
    }

    synchronized void refresh(AddressSpace space, long time) throws IOException {
        if (!handle.equals(ProcessHandle.of(pid))) {
            throw new IOException("process " + pid + " has ended");
        }
        List<Mapping> now = LiveProcess.mappings(symbolizer, pid, files);
        space.replace(time, shown, now);
        shown = now;
        lastTime = Math.max(lastTime, time);
    }
}
