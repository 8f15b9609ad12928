package org.dwarfline.profile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.io.VdsoImage;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.symbol.Demangling;
import org.dwarfline.internal.unwind.CallFrames;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.model.Text;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** Finds the modules that a profile names: by the symbolizer's search, then in perf's cache. For any number of threads. */
final class Modules {
    static final String VDSO = "[vdso]";

    /** What a recording says of a module. It is asked late, since a pipe gives a build id after the mapping. */
    interface Identity {
        BinaryId get() throws MissException;
    }

    final Symbolizer symbolizer;
    final List<Path> given;
    private final Path perfCache;
    private final Map<NativeModule, Identity> identities = new ConcurrentHashMap<>();

    Modules(Symbolizer symbolizer, List<Path> given, Path perfCache) {
        this.symbolizer = symbolizer;
        this.given = given;
        this.perfCache = perfCache;
    }

    /** Null if the text is no GNU build id. Go's own are not hexadecimal. */
    static @Nullable String asBuildId(String text) {
        return !text.isEmpty() && text.length() % 2 == 0 && text.chars().allMatch(HexFormat::isHexDigit) ? text : null;
    }

    /** @param isThisKernel whether this machine's vDSO may stand for one that has no build id */
    NativeModule module(String name, Identity identity, boolean isThisKernel) {
        NativeModule module = NativeModule.of(
                name, () -> name.equals(VDSO) ? vdso(identity.get(), isThisKernel) : find(identity.get()));
        identities.put(module, identity);
        return module;
    }

    NativeModule module(BinaryId id) {
        return module(id.name(), () -> id, false);
    }

    Binary find(BinaryId id) throws MissException {
        List<Path> copies = copiesOf(id);
        try {
            Binary usual = symbolizer.find(id, given);
            if (usual.hasDebugInformation() || copies.isEmpty()) {
                return usual;
            }
            // The copy of the binary is as stripped as the one that was found.
            Binary copy = symbolizer.find(id, copies.reversed());
            return copy.hasDebugInformation() ? copy : usual;
        } catch (MissException e) {
            if (copies.isEmpty()) {
                throw e;
            }
            return symbolizer.find(id, copies);
        }
    }

    private Binary vdso(BinaryId id, boolean isThisKernel) throws MissException {
        try {
            return find(id);
        } catch (MissException _) {
            return localVdso(id, isThisKernel)
                    .orElseThrow(() -> new MissException(
                            Miss.Reason.NO_BINARY,
                            "it is not known to be this kernel's, and perf's cache has no copy of it"));
        }
    }

    private Optional<Binary> localVdso(BinaryId id, boolean isThisKernel) {
        return NativeModule.localVdso(symbolizer)
                .binary()
                .filter(local -> id.buildId() == null
                        ? isThisKernel
                        : id.buildId().equals(local.buildId().orElse(null)));
    }

    /** The caller closes them. */
    CallFrames callFrames(NativeModule module, boolean isThisKernel) {
        try {
            BinaryId id = identities
                    .getOrDefault(module, () -> BinaryId.of(module.name(), null))
                    .get();
            if (module.name().equals(VDSO) && localVdso(id, isThisKernel).isPresent()) {
                return CallFrames.of(ModuleImage.of(VDSO, VdsoImage.ofThisProcess()));
            }
            return CallFrames.of(
                    symbolizer,
                    id,
                    Stream.concat(given.stream(), copiesOf(id).stream()).toList());
        } catch (IOException e) {
            return new CallFrames(
                    module.name(),
                    () -> {
                        throw e;
                    },
                    () -> null);
        }
    }

    /** A symbol's name from some other place than a binary's tables, which can be demangled as theirs can. */
    Text demangling(Text symbol) {
        return Text.name(symbol.toBytes(), symbolizer.nativeProblem().isEmpty() ? Demangling.SYMBOL : Demangling.NONE);
    }

    /** Null if the recording has none for it. */
    @Nullable
    String recordedBuildId(NativeModule module) {
        try {
            Identity identity = identities.get(module);
            return identity == null ? null : identity.get().buildId();
        } catch (MissException _) {
            return null;
        }
    }

    /** A build has a folder in perf's cache. Early versions kept just the file. */
    private List<Path> copiesOf(BinaryId id) {
        String buildId = id.buildId();
        return buildId == null
                ? List.of()
                : Stream.of("", "elf", "vdso", "debug")
                        .map(name -> inPerfCache(buildId, name))
                        .filter(Files::isRegularFile)
                        .toList();
    }

    Path inPerfCache(String buildId, String name) {
        return perfCache.resolve(".build-id", buildId.substring(0, 2), buildId.substring(2), name);
    }
}
