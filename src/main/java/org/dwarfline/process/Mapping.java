package org.dwarfline.process;

import org.apache.commons.lang3.function.FailableBiFunction;
import org.dwarfline.Binary;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;

/** A module, or a part of one, at a range of run-time addresses. */
public final class Mapping {

    /** Loaders move code by whole pages, and no page is smaller than this. */
    private static final long PAGE_MASK = 0xfff;

    private final NativeModule module;
    private final AddressRange range;
    /** Takes the distance from the start of the range. */
    private final FailableBiFunction<Binary, Long, Address, MissException> translation;

    private Mapping(
            NativeModule module,
            AddressRange range,
            FailableBiFunction<Binary, Long, Address, MissException> translation) {
        this.module = module;
        this.range = range;
        this.translation = translation;
    }

    /** A whole module, whose first segment is at the range's start, as {@code dladdr} and LTTng report it. */
    public static Mapping ofImage(NativeModule module, AddressRange range) {
        return new Mapping(module, range, (binary, distance) -> {
            long first = binary.loadedRange().start();
            // Some report the segment's page, and some the segment itself.
            return Address.of(((range.start() & PAGE_MASK) == 0 ? first & ~PAGE_MASK : first) + distance);
        });
    }

    /** A part of a file, as {@code mmap}, perf and /proc/PID/maps report it. It needs the binary or its index. */
    public static Mapping ofFileOffset(NativeModule module, AddressRange range, FileOffset atStart) {
        return new Mapping(module, range, (binary, distance) -> {
            return Address.of(binary.addressOfFileOffset(atStart.value() + distance)
                    .orElseThrow(() -> new MissException(
                            Miss.Reason.OUTSIDE_CODE, "no segment of " + binary + " holds that offset")));
        });
    }

    /** A part that starts at a known link-time address, or at an offset in a section, as GPU kernels do. */
    public static Mapping ofLinkAddress(NativeModule module, AddressRange range, Address atStart) {
        return new Mapping(module, range, (binary, distance) -> atStart.plus(distance));
    }

    public NativeModule module() {
        return module;
    }

    /** Run-time addresses. */
    public AddressRange range() {
        return range;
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
