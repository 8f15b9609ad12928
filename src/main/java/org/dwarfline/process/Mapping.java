package org.dwarfline.process;

import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.function.FailableBiFunction;
import org.dwarfline.Binary;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.model.SymbolMatch;
import org.jspecify.annotations.Nullable;

/** A module, or a part of one, at a range of run-time addresses. */
public final class Mapping {

    /** Loaders move code by whole pages, and no page is smaller than this. */
    private static final long PAGE_MASK = 0xfff;

    private final NativeModule module;
    private final AddressRange range;
    private final @Nullable FileOffset fileOffset;
    /** Takes the distance from the start of the range. */
    private final FailableBiFunction<Binary, Long, Address, MissException> translation;

    private Mapping(
            NativeModule module,
            AddressRange range,
            @Nullable FileOffset fileOffset,
            FailableBiFunction<Binary, Long, Address, MissException> translation) {
        this.module = module;
        this.range = range;
        this.fileOffset = fileOffset;
        this.translation = translation;
    }

    /** A whole module, whose first segment is at the range's start, as {@code dladdr} and LTTng report it. */
    public static Mapping ofImage(NativeModule module, AddressRange range) {
        return new Mapping(module, range, null, (binary, distance) -> {
            long first = binary.loadedRange().start();
            // Some report the segment's page, and some the segment itself.
            return Address.of(((range.start() & PAGE_MASK) == 0 ? first & ~PAGE_MASK : first) + distance);
        });
    }

    /**
     * A part of a file, as {@code mmap}, perf and /proc/PID/maps report it. If only a debug file is at hand that has lost
     * the offsets, the range must be all of one executable mapping.
     */
    public static Mapping ofFileOffset(NativeModule module, AddressRange range, FileOffset atStart) {
        return new Mapping(module, range, atStart, (binary, distance) -> {
            if (CodeSegments.lackOffsets(binary)) {
                return Address.of(CodeSegments.startWithoutOffsets(binary, range, atStart) + distance);
            }
            return Address.of(binary.addressOfFileOffset(atStart.value() + distance)
                    .orElseThrow(() -> new MissException(
                            Miss.Reason.OUTSIDE_CODE, "no segment of " + binary + " holds that offset")));
        });
    }

    /** The pages of a module's executable segment, as async-profiler reports them. */
    public static Mapping ofCodeSegment(NativeModule module, AddressRange range) {
        return new Mapping(
                module,
                range,
                null,
                (binary, distance) -> Address.of(CodeSegments.startOfWhole(binary, range) + distance));
    }

    /** A part of a module that was moved as a whole, such as a kernel, given the run-time address of one of its symbols. */
    public static Mapping ofSymbol(NativeModule module, AddressRange range, String symbol, long address) {
        Lazy<List<SymbolMatch>> found = new Lazy<>(
                () -> module.binary().map(binary -> binary.symbolsNamed(symbol)).orElse(List.of()));
        return new Mapping(module, range, null, (binary, distance) -> {
            if (found.get().size() != 1) {
                throw new MissException(Miss.Reason.UNKNOWN_SYMBOL, binary + " has no single symbol " + symbol);
            }
            return found.get().getFirst().start().plus(range.start() + distance - address);
        });
    }

    /** A part that starts at a known link-time address, or at an offset in a section, as GPU kernels do. */
    public static Mapping ofLinkAddress(NativeModule module, AddressRange range, Address atStart) {
        return new Mapping(module, range, null, (binary, distance) -> atStart.plus(distance));
    }

    public NativeModule module() {
        return module;
    }

    /** Run-time addresses. */
    public AddressRange range() {
        return range;
    }

    /** Where in the file the range starts; empty unless it came from {@link #ofFileOffset}. */
    public Optional<FileOffset> fileOffset() {
        return Optional.ofNullable(fileOffset);
    }

    /** The answer for an address, which is a miss if it is not in this range. */
    public RuntimeResolution resolve(RuntimeAddress address) {
        return locate(address).resolve();
    }

    /** The same, to be resolved later. */
    public ModuleAddress locate(RuntimeAddress address) {
        // A call that ends the range returns to the byte after it, which must not be translated.
        long back = address.kind().stepBack();
        if (!range.contains(address.value() - back)) {
            return AddressSpace.NOT_MAPPED;
        }
        long distance = address.value() - back - range.start();
        return new ModuleAddress(
                module, binary -> translation.apply(binary, distance).plus(back), address.kind());
    }

    @Override
    public String toString() {
        return range + " " + module;
    }
}
