package org.dwarfline.profile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.FailableSupplier;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.internal.locate.KernelModules;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.model.Resolution;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeAddress;
import org.jspecify.annotations.Nullable;

/** The code of the kernel that a profile was taken on: from vmlinux and its modules' files, or else from a kallsyms file. */
final class Kernel {
    /** perf's name for the kernel itself. The name of a symbol follows, whose run-time address it gives. */
    static final String NAME = "[kernel.kallsyms]";

    private static final Path OWN_SYMBOLS = Path.of("/proc/kallsyms");
    private static final Path OWN_NOTES = Path.of("/sys/kernel/notes");

    private final Reading reading;
    private final BooleanSupplier isThisRelease;
    private final Lazy<Optional<Kallsyms>> kallsyms = new Lazy<>(this::readKallsyms);

    private String referenceName = "_text";
    private long referenceAddress;
    private @Nullable NativeModule image;

    /** @param isThisRelease whether the recording names the release that runs here */
    Kernel(Reading reading, BooleanSupplier isThisRelease) {
        this.reading = reading;
        this.isThisRelease = isThisRelease;
    }

    /** The kernel itself, in which the symbol that ends the name was at this address. */
    Mapping image(
            String name, AddressRange range, long address, FailableSupplier<@Nullable String, MissException> buildId) {
        String symbol = StringUtils.defaultIfEmpty(name.substring(NAME.length()), "_text");
        referenceName = symbol;
        referenceAddress = address;
        NativeModule module = reading.modules().module(NAME, () -> imageId(address, buildId.get()), false);
        image = module;
        reading.locations().fallBack(module, inside -> fromKallsyms(module, range, inside, ""));
        return Mapping.ofSymbol(module, range, symbol, address);
    }

    private BinaryId imageId(long address, @Nullable String buildId) throws MissException {
        if (address == 0) {
            throw new MissException(Miss.Reason.NO_BINARY, "the kernel hid its address from the recorder");
        }
        Optional<Path> given = KernelModules.kernelAmong(reading.modules().given)
                .filter(file -> String.valueOf(file.getFileName()).contains(KernelModules.KERNEL));
        return BinaryId.of(given.map(file -> String.valueOf(file.getFileName())).orElse(KernelModules.KERNEL), buildId);
    }

    /** A module, by its path or as "[name]". */
    Mapping module(String path, AddressRange range, FailableSupplier<@Nullable String, MissException> buildId) {
        String name = StringUtils.substringBefore(StringUtils.strip(FileNames.baseName(path), "[]"), ".ko")
                .replace('-', '_');
        NativeModule module =
                reading.modules().module("[" + name + "]", () -> BinaryId.of(name + ".ko", buildId.get()), false);
        reading.locations().fallBack(module, inside -> fromKallsyms(module, range, inside, module.name()));
        return Mapping.ofLinkAddress(module, range, new Address(0, ".text"));
    }

    private Resolution fromKallsyms(NativeModule module, AddressRange range, RuntimeAddress address, String owner) {
        Miss miss = module.miss()
                .orElseGet(() -> new Miss(Miss.Reason.NO_BINARY, "its file has no symbol " + referenceName));
        Kallsyms table = referenceAddress == 0 ? null : kallsyms.get().orElse(null);
        if (table == null) {
            return Resolution.missed(miss);
        }
        // A list from another boot fits the kernel once it is slid, but its modules were elsewhere.
        long slide = referenceAddress - table.reference();
        Kallsyms.Symbol symbol = table.before(address.instruction() - slide);
        if (symbol == null
                || !symbol.module().equals(owner)
                || (!owner.isEmpty() && (slide != 0 || !range.contains(symbol.address())))) {
            return Resolution.missed(miss);
        }
        return new Resolution(
                List.of(Location.frameNamed(symbol.name())),
                new Miss(Miss.Reason.NO_DEBUG_FILE, "kallsyms gives only names, and " + miss));
    }

    private Optional<Kallsyms> readKallsyms() {
        String buildId = image == null ? null : reading.modules().recordedBuildId(image);
        Path cached = buildId == null ? null : reading.modules().inPerfCache(buildId, "kallsyms");
        try {
            if (reading.kallsyms() != null) {
                return Optional.of(Kallsyms.read(reading.kallsyms(), referenceName));
            }
            if (buildId != null ? isOwnBuild(buildId) : isThisRelease.getAsBoolean()) {
                Optional<Kallsyms> own =
                        ownSymbols().filter(table -> buildId != null || table.reference() == referenceAddress);
                if (own.isPresent()) {
                    return own;
                }
            }
            return cached != null && Files.exists(cached)
                    ? Optional.of(Kallsyms.read(cached, referenceName))
                    : Optional.empty();
        } catch (IOException e) {
            reading.notes().accept(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private Optional<Kallsyms> ownSymbols() {
        try {
            return Optional.of(Kallsyms.read(OWN_SYMBOLS, referenceName));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private static boolean isOwnBuild(String buildId) {
        try {
            return HexFormat.of().formatHex(Files.readAllBytes(OWN_NOTES)).contains(buildId);
        } catch (IOException _) {
            return false;
        }
    }
}
