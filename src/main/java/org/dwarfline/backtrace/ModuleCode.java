package org.dwarfline.backtrace;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Stream;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.object.Formats;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.object.SymbolTable;
import org.dwarfline.internal.symbol.Demangling;
import org.dwarfline.internal.unwind.CallSites;
import org.dwarfline.internal.unwind.Machine;
import org.dwarfline.model.Address;
import org.dwarfline.model.BinaryId;
import org.dwarfline.process.NativeModule;

/** The machine code of modules, where it is at hand: a debug file or an index has none. Safe for any number of threads. */
final class ModuleCode {
    /** What comes before an address. */
    enum Site {
        AFTER_CALL,
        NO_CALL,
        UNKNOWN
    }

    private final Symbolizer symbolizer;
    private final List<Path> given;
    private final ConcurrentMap<Binary, Optional<ModuleImage>> images = new ConcurrentHashMap<>();
    private final ConcurrentMap<Binary, Set<Long>> symbolStarts = new ConcurrentHashMap<>();

    ModuleCode(Symbolizer symbolizer, List<Path> given) {
        this.symbolizer = symbolizer;
        this.given = given;
    }

    Site siteAt(NativeModule module, long address) {
        try {
            if (imageOf(module).orElse(null) instanceof ModuleImage image
                    && Machine.of(image.headers().architecture()) instanceof Machine machine) {
                return CallSites.followsCall(machine, image, address) ? Site.AFTER_CALL : Site.NO_CALL;
            }
        } catch (IOException _) {
            // A file that is cut short proves nothing.
        }
        return Site.UNKNOWN;
    }

    /** So many bytes from an address on, or fewer, or none if the code is not at hand. */
    byte[] bytesAt(NativeModule module, long address, int count) {
        try {
            return imageOf(module).orElse(null) instanceof ModuleImage image
                    ? image.bytesAt(address, count)
                    : new byte[0];
        } catch (IOException _) {
            return new byte[0];
        }
    }

    /** Whether a symbol starts there, even a label within a function, which no look-up by address shows. */
    boolean hasSymbolAt(Binary binary, Address address) {
        return address.section() == null
                && symbolStarts
                        .computeIfAbsent(binary, ModuleCode::readSymbolStarts)
                        .contains(address.value());
    }

    private static Set<Long> readSymbolStarts(Binary binary) {
        Set<Long> starts = new HashSet<>();
        try (ByteSource source = FileSource.open(Path.of(binary.toString()))) {
            new SymbolTable(Formats.open(source, null).readSymbols(), false, Demangling.NONE)
                    .forEachName((_, extent) -> starts.add(extent.start()));
        } catch (IOException | InvalidPathException _) {
            // Only an index is at hand.
        }
        return starts;
    }

    private Optional<ModuleImage> imageOf(NativeModule module) {
        return module.binary().flatMap(binary -> images.computeIfAbsent(binary, _ -> open(module.name(), binary)));
    }

    /** With no build id, nothing shows that some other file is the binary's. */
    private Optional<ModuleImage> open(String name, Binary binary) {
        String buildId = binary.buildId().orElse(null);
        try {
            Path own = Path.of(binary.toString());
            Path found = symbolizer.findExecutable(
                    BinaryId.of(buildId == null ? own.toString() : name, buildId),
                    Stream.concat(Stream.of(own), given.stream()).toList());
            return buildId != null || found.equals(own)
                    ? Optional.of(ModuleImage.open(found, buildId))
                    : Optional.empty();
        } catch (IOException | InvalidPathException _) {
            return Optional.empty();
        }
    }

    /** Closes the files, which are opened again on demand. No other thread may be using them. */
    void release() throws IOException {
        for (Optional<ModuleImage> image : images.values()) {
            if (image.isPresent()) {
                image.get().close();
            }
        }
        images.clear();
        symbolStarts.clear();
    }
}
