package org.dwarfline.coredump;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.Strings;
import org.dwarfline.internal.format.core.CoreFile;
import org.dwarfline.internal.format.core.CoreMemory;
import org.dwarfline.internal.format.core.CoreNotes;
import org.dwarfline.internal.format.core.CoreNotes.MappedFile;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.locate.ModuleLocator;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.object.ProgramHeaders;
import org.dwarfline.internal.object.Segment;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.MissException;
import org.jspecify.annotations.Nullable;

/** Works out which modules a process had loaded, and where. */
final class ModuleScan {
    private static final long PAGE_SIZE = 4096;
    /** Real headers are all in the first page. The limit bounds what damaged ones can cost. */
    private static final long MAX_HEADERS_SIZE = 2 * PAGE_SIZE;

    private final CoreNotes notes;
    private final CoreMemory memory;
    private final ModuleFiles files;
    private final LayoutCheck check;
    private final long programStart;
    private final List<LoadedModule> modules = new ArrayList<>();

    private ModuleScan(CoreFile core, ModuleFiles files, LayoutCheck check) {
        notes = core.notes();
        memory = core.memory();
        this.files = files;
        this.check = check;
        programStart = notes.auxiliary(CoreNotes.AT_PHDR) & -PAGE_SIZE;
    }

    /** By address. */
    static List<LoadedModule> run(CoreFile core, ModuleFiles files, LayoutCheck check) throws IOException {
        ModuleScan scan = new ModuleScan(core, files, check);
        if (scan.notes.files().isEmpty()) {
            scan.followLinkMap();
        } else {
            scan.readMappings();
        }
        LoadedModule vdso = files.vdso(scan.notes.auxiliary(CoreNotes.AT_SYSINFO_EHDR));
        if (vdso != null) {
            scan.modules.add(vdso);
        }
        scan.modules.sort(Comparator.comparing(module -> module.range().start(), Long::compareUnsigned));
        return scan.modules;
    }

    private void readMappings() throws IOException {
        List<MappedFile> mappings = notes.files();
        for (int i = 0; i < mappings.size(); i++) {
            MappedFile first = mappings.get(i);
            // The segments of a small file may all start in its first page.
            if (first.offset() == 0
                    && (modules.isEmpty()
                            || !modules.getLast().range().contains(first.range().start()))) {
                List<AddressRange> parts = new ArrayList<>(List.of(first.range()));
                for (int next = i + 1; next < mappings.size() && continues(mappings.get(next), first); next++) {
                    parts.add(mappings.get(next).range());
                }
                add(Strings.CS.removeEnd(first.path(), ModuleLocator.DELETED), parts);
            }
        }
    }

    private static boolean continues(MappedFile mapping, MappedFile first) {
        return mapping.offset() != 0 && mapping.path().equals(first.path());
    }

    private void followLinkMap() throws IOException {
        String name = LinkMap.stringAt(memory, notes.auxiliary(CoreNotes.AT_EXECFN));
        add(name.isEmpty() ? "the program" : name, List.of(mappingAt(programStart)));
        ModuleImage program =
                modules.isEmpty() ? null : modules.getFirst().frames().image();
        if (program != null) {
            for (Map.Entry<Long, String> library : LinkMap.libraries(
                            memory, program, modules.getFirst().bias())
                    .entrySet()) {
                if (library.getKey() != notes.auxiliary(CoreNotes.AT_SYSINFO_EHDR)) {
                    add(library.getValue(), List.of(mappingAt(library.getKey())));
                }
            }
        }
    }

    private AddressRange mappingAt(long start) {
        Segment segment = memory.segmentAt(start);
        return new AddressRange(start, segment == null ? start : segment.address() + segment.memorySize());
    }

    /** Adds the module that starts with the first of these mappings, unless they are of a data file. */
    private void add(String path, List<AddressRange> parts) throws IOException {
        long start = parts.getFirst().start();
        Placement saved = savedPlacement(start);
        List<AddressRange> code = saved != null
                ? saved.code()
                : parts.stream().filter(this::isExecutable).toList();
        boolean isData = saved != null
                ? code.isEmpty() || !check.isLoaded(saved)
                : memory.from(start).size() > 0 && code.isEmpty();
        if (isData) {
            return;
        }
        String buildId = saved == null ? null : memory.buildIdOf(saved.headers(), saved.bias());
        if (saved != null && buildId != null) {
            modules.add(files.withBuildId(path, saved, buildId));
            return;
        }
        try {
            modules.add(files.byLayout(path, start, start == programStart));
        } catch (MissException e) {
            if (saved != null) {
                modules.add(LoadedModule.missing(path, saved.range(), code, saved.bias(), e.miss()));
            } else if (notes.files().isEmpty() || (!code.isEmpty() && !isSharedMemory(path))) {
                AddressRange range = new AddressRange(start, parts.getLast().end());
                modules.add(LoadedModule.missing(path, range, code, start, e.miss()));
            }
        }
    }

    /** A compiler that keeps its code from being writable maps it from such a file. */
    private static boolean isSharedMemory(String path) {
        return path.startsWith("/memfd:") || path.startsWith("/dev/");
    }

    private boolean isExecutable(AddressRange part) {
        Segment segment = memory.segmentAt(part.start());
        return segment != null && segment.executable();
    }

    /** Null if the core has no ELF header there. */
    private @Nullable Placement savedPlacement(long start) throws IOException {
        ByteSource page = memory.from(start);
        try {
            return new Placement(ProgramHeaders.of(page.slice(0, Math.min(page.size(), MAX_HEADERS_SIZE))), start);
        } catch (FormatException _) {
            return null;
        }
    }
}
