package org.dwarfline.coredump;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.format.core.CoreMemory;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.object.Formats;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.object.ProgramHeaders;
import org.dwarfline.internal.object.Segment;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** Ties a core's modules to files, through the symbolizer's search. */
final class ModuleFiles {
    private static final String VDSO = LoadedModule.VDSO;
    private static final int MAX_VDSO_SIZE = 1 << 20;

    private final Symbolizer symbolizer;
    private final List<Path> given;
    private final Path corePath;
    private final CoreMemory memory;
    private final LayoutCheck check;
    private final Set<Path> acceptedByLayout = new HashSet<>();

    ModuleFiles(Symbolizer symbolizer, List<Path> given, Path corePath, CoreMemory memory, LayoutCheck check) {
        this.symbolizer = symbolizer;
        this.given = given;
        this.corePath = corePath;
        this.memory = memory;
        this.check = check;
    }

    /** Nothing is searched for until a stack needs the module. */
    LoadedModule withBuildId(String path, Placement placement, String buildId) {
        BinaryId id = BinaryId.of(path, buildId);
        return LoadedModule.of(placement, buildId, false, NativeModule.of(path, () -> binary(id)), () -> {
            try {
                return ModuleImage.open(symbolizer.findExecutable(id, given), buildId);
            } catch (MissException e) {
                return savedImage(path, placement, e);
            }
        });
    }

    /** A store or a server may have only the executable, whose symbols are then all that there is. */
    private Binary binary(BinaryId id) throws MissException {
        try {
            return symbolizer.find(id, given);
        } catch (MissException first) {
            try {
                return symbolizer.find(id, List.of(symbolizer.findExecutable(id, given)));
            } catch (MissException _) {
                throw first;
            }
        }
    }

    /** gdb saves the whole of a deleted file, and the kernel of any file if it is asked to. */
    private ModuleImage savedImage(String path, Placement placement, MissException otherwise) throws IOException {
        Segment table = placement.headers().first(ProgramHeaders.GNU_EH_FRAME);
        if (table == null || memory.from(placement.bias() + table.address()).size() == 0) {
            throw otherwise;
        }
        return ModuleImage.ofMapped("the core's copy of " + path, memory.fileOf(placement.headers(), placement.bias()));
    }

    /** With no build id, the file must be read now: it may be all that tells where the module's code is. */
    LoadedModule byLayout(String path, long start, boolean isProgram) throws MissException {
        Set<Path> candidates = new LinkedHashSet<>(isProgram ? given : List.of());
        MissException refusal = null;
        try {
            candidates.add(symbolizer.findExecutable(BinaryId.of(path, null), given));
        } catch (MissException e) {
            refusal = e;
        }
        candidates.addAll(localFiles(path));
        for (Path file : candidates) {
            try (ModuleImage image = ModuleImage.open(file, null)) {
                Placement placement = new Placement(image.headers(), start);
                check.require(image, placement, isProgram);
                acceptedByLayout.add(file);
                NativeModule symbols = NativeModule.of(path, () -> open(file));
                return LoadedModule.of(placement, null, true, symbols, () -> ModuleImage.open(file, null));
            } catch (IOException e) {
                boolean hasMismatch = refusal != null && refusal.miss().reason() == Miss.Reason.BUILD_ID_DIFFERS;
                refusal = hasMismatch ? refusal : asMiss(e);
            }
        }
        throw Objects.requireNonNull(refusal);
    }

    /**
     * qemu falls back on this machine's own files where its root has none. A relative path is from the process's working
     * directory, which is also where cores are written.
     */
    private List<Path> localFiles(String path) {
        try {
            Path file = corePath.resolveSibling(path).normalize();
            return Files.isRegularFile(file) ? List.of(file) : List.of();
        } catch (InvalidPathException _) {
            return List.of();
        }
    }

    private Binary open(Path file) throws MissException {
        try {
            return symbolizer.open(file);
        } catch (IOException e) {
            throw asMiss(e);
        }
    }

    /** It is in no file, but every core holds it whole. Null if this one does not. */
    @Nullable
    LoadedModule vdso(long start) {
        try {
            ByteBuffer bytes = memory.read(start, MAX_VDSO_SIZE);
            ModuleImage image = ModuleImage.of(VDSO, bytes);
            Placement placement = new Placement(image.headers(), start);
            NativeModule symbols = NativeModule.of(VDSO, () -> {
                try {
                    return symbolizer.open(VDSO, bytes);
                } catch (IOException e) {
                    throw asMiss(e);
                }
            });
            String buildId = memory.buildIdOf(image.headers(), placement.bias());
            return LoadedModule.of(placement, buildId, false, symbols, () -> image);
        } catch (IOException _) {
            return null;
        }
    }

    /** The given files that are of none of these modules. */
    List<Path> strangers(List<LoadedModule> modules) {
        return given.stream()
                .filter(file -> !acceptedByLayout.contains(file) && !mayBeOf(modules, file))
                .toList();
    }

    private static boolean mayBeOf(List<LoadedModule> modules, Path file) {
        try (FileSource source = new FileSource(file)) {
            String buildId = Formats.open(source, null).buildId();
            return buildId != null && modules.stream().anyMatch(module -> buildId.equals(module.buildId()));
        } catch (IOException _) {
            // It may be an index, which the search reads.
            return true;
        }
    }

    private static MissException asMiss(IOException e) {
        return e instanceof MissException miss
                ? miss
                : new MissException(Miss.Reason.NO_BINARY, String.valueOf(e.getMessage()));
    }
}
