package org.dwarfline.profile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.internal.format.perf.PerfHeader;
import org.dwarfline.internal.format.perf.PerfListener;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.model.Resolution;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.FileOffset;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeAddress;
import org.jspecify.annotations.Nullable;

/** Turns perf's records of mappings into mappings of modules. */
final class PerfModules {
    /** How the kernel names memory that is in no file, or in one that stands for none. */
    private static final String[] NAMELESS = {
        "//anon", "/dev/zero", "/anon_hugepage", "/SYSV", "/memfd:", "[heap]", "[stack", "[anon"
    };

    private final Reading reading;
    private final PerfHeader header;
    private final @Nullable Path recording;
    private final Kernel kernel;
    private final Map<String, NativeModule> modules = new HashMap<>();

    PerfModules(Reading reading, PerfHeader header, @Nullable Path recording) {
        this.reading = reading;
        this.header = header;
        this.recording = recording;
        kernel = new Kernel(reading, this::isThisRelease);
    }

    boolean isThisRelease() {
        return System.getProperty("os.version").equals(header.release());
    }

    Mapping mappingOf(PerfListener.Mmap mmap) {
        String path = mmap.path();
        if (mmap.isKernel()) {
            return path.startsWith(Kernel.NAME)
                    ? kernel.image(path, mmap.range(), mmap.offset(), () -> buildId(mmap, Kernel.NAME))
                    : kernel.module(path, mmap.range(), () -> buildId(mmap, path));
        }
        if (path.isEmpty() || Strings.CS.startsWithAny(path, NAMELESS)) {
            NativeModule module = modules.computeIfAbsent("perf-" + mmap.pid() + ".map", this::generatedCode);
            return Mapping.ofImage(module, mmap.range());
        }
        NativeModule module = modules.computeIfAbsent(
                mmap.buildId() + " " + path,
                _ -> reading.modules().module(path, () -> BinaryId.of(path, buildId(mmap, path)), isThisRelease()));
        return Mapping.ofFileOffset(module, mmap.range(), new FileOffset(mmap.offset()));
    }

    private @Nullable String buildId(PerfListener.Mmap mmap, String path) throws MissException {
        if (mmap.buildId() != null) {
            return mmap.buildId();
        }
        Set<String> listed = header.buildIdsOf(path);
        if (listed.size() > 1) {
            throw new MissException(
                    Miss.Reason.BUILD_ID_DIFFERS,
                    "it was replaced during the recording, which does not say which build ran when");
        }
        return listed.stream().findAny().orElse(null);
    }

    /** The list is read last, since a JIT compiler may write it only as its process ends. */
    private NativeModule generatedCode(String mapName) {
        NativeModule module = NativeModule.missing(mapName, new Miss(Miss.Reason.NO_BINARY, "the code is in no file"));
        Lazy<Function<RuntimeAddress, Resolution>> functions = new Lazy<>(() -> readPerfMap(mapName));
        reading.locations().fallBack(module, address -> functions.get().apply(address));
        return module;
    }

    private Function<RuntimeAddress, Resolution> readPerfMap(String name) {
        Path usual = reading.modules().symbolizer.inSysroot(Path.of("/tmp", name));
        Path file = Stream.concat(
                        reading.modules().given.stream(),
                        Stream.ofNullable(recording).map(path -> path.resolveSibling(name)))
                .filter(path -> path.endsWith(name) && Files.exists(path))
                .findFirst()
                .orElse(usual);
        AddressSpace space = new AddressSpace();
        try {
            space.mapGeneratedCode(AddressSpace.BEGINNING, file);
        } catch (IOException e) {
            return _ -> Resolution.missed(
                    new Miss(Miss.Reason.NO_BINARY, "generated code needs its list: " + e.getMessage()));
        }
        Resolution unlisted =
                Resolution.missed(new Miss(Miss.Reason.NOT_MAPPED, file + " lists no function at the address"));
        return address -> space.mappingAt(address, AddressSpace.LATEST)
                .map(function -> function.resolve(address).resolution())
                .orElse(unlisted);
    }

    /** Says which of the files that stacks pass through had to be taken on trust. */
    void noteUnverified() {
        Set<NativeModule> own = Set.copyOf(modules.values());
        List<String> names = reading.locations()
                .modules()
                .filter(module -> own.contains(module)
                        && module.name().startsWith("/")
                        && reading.modules().recordedBuildId(module) == null
                        && module.binary().isPresent())
                .map(module -> FileNames.baseName(module.name()))
                .distinct()
                .sorted()
                .toList();
        if (!names.isEmpty()) {
            reading.notes()
                    .accept("it has no build id to verify these by, which 'perf record --buildid-mmap' would add: "
                            + StringUtils.abbreviate(String.join(", ", names), 200));
        }
    }
}
