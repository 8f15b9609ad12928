package org.dwarfline.internal.table;

import java.io.IOException;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.line.UnitHeader;
import org.dwarfline.internal.locate.SplitFiles;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.object.UnitsOnDisk;
import org.dwarfline.internal.shim.Handle;
import org.dwarfline.internal.shim.Records;
import org.dwarfline.internal.shim.Shim;
import org.dwarfline.internal.table.Entries.Source;
import org.dwarfline.model.Miss;
import org.jspecify.annotations.Nullable;

/** Points libdw at a unit's entries, wherever they are. It reuses its handle and buffers, on one thread at a time. */
final class EntryOpener implements AutoCloseable {

    /** libdw keeps every abbreviation that it has read until its handle is closed. */
    private static final int UNITS_PER_HANDLE = 128;

    private final DebugImage image;
    private final Records records = new Records();
    private @Nullable Handle handle;
    /** What the handle is open on. */
    private @Nullable DebugSections opened;

    private int unitsOnHandle;
    private Storage unitBuffer = Storage.EMPTY;
    /** The sections with the unit in the buffer, which has that number. */
    private @Nullable DebugSections loaded;

    private int loadedNumber;

    EntryOpener(DebugImage image) {
        this.image = image;
    }

    /** If the unit's split part is missing, this says why and reads its skeleton, which may list the inlined calls. */
    <T> T read(Unit unit, Consumer<@Nullable Miss> lack, FailableFunction<Entries, T, IOException> reading)
            throws IOException {
        Skeleton skeleton = unit.skeleton;
        if (skeleton != null) {
            SplitFiles.Outcome outcome = image.splitFiles.find(skeleton.link(), Shim.memory());
            SplitFiles.Found found = outcome.found();
            if (found != null) {
                try (DebugSections sections = found.sections();
                        Handle split = image.openSplit(found, skeleton, unit.addressesBase, records)) {
                    UnitHeader header = found.header();
                    return reading.apply(new Entries(split, sections, header.offset(), header.root(), Source.SPLIT));
                }
            }
            lack.accept(outcome.miss());
        }
        UnitHeader header = unit.header();
        UnitsOnDisk onDisk = image.onDisk();
        if (onDisk == null || !(onDisk.isSeekable() || isLoaded(unit.number))) {
            DebugSections all = image.withAllUnits(false);
            Source source = image.sections.unitsOnDisk() == null ? Source.WHOLE : Source.FROM_DISK;
            return reading.apply(new Entries(handleOn(all), all, header.offset(), header.root(), source));
        }
        DebugSections alone = load(unit.number);
        return image.isSelfContained(header)
                ? reading.apply(
                        new Entries(handleOn(alone), alone, 0, header.root() - header.offset(), Source.FROM_DISK))
                : readAmongOthers(image.sharedUnits(onDisk), unit, alone.get(DebugSection.INFO), reading);
    }

    private <T> T readAmongOthers(
            SharedUnits shared, Unit unit, Storage bytes, FailableFunction<Entries, T, IOException> reading)
            throws IOException {
        UnitHeader header = unit.header();
        Handle onAll = handleOn(shared.sections);
        shared.use(unit.number, bytes);
        try {
            return reading.apply(new Entries(
                    onAll,
                    shared.sections,
                    header.offset(),
                    header.root(),
                    Source.FROM_DISK,
                    ids -> shared.require(ids, header)));
        } finally {
            shared.release(unit.number);
        }
    }

    private boolean isLoaded(int number) {
        return loaded != null && loadedNumber == number;
    }

    /** The sections with only this unit on disk, valid until another is loaded. */
    DebugSections load(int number) throws IOException {
        if (loaded == null || loadedNumber != number) {
            if (loaded != null && loaded.equals(opened)) {
                closeHandle();
            }
            loaded = null;
            UnitsOnDisk onDisk = Objects.requireNonNull(image.sections.unitsOnDisk());
            Storage bytes = bufferOf(onDisk.sizeOf(number));
            onDisk.read(number, bytes);
            loaded = image.sections.withInfo(bytes);
            loadedNumber = number;
        }
        return loaded;
    }

    /** A zero follows it, to end any string that is left open. */
    private Storage bufferOf(long size) throws IOException {
        if (size >= unitBuffer.size()) {
            Storage larger = Shim.memory().allocate(size + size / 2);
            image.footprint.addAndGet(larger.size() - unitBuffer.size());
            unitBuffer.close();
            unitBuffer = larger;
        }
        unitBuffer.put(size, (byte) 0);
        return unitBuffer.slice(0, size);
    }

    private Handle handleOn(DebugSections sections) throws IOException {
        if (++unitsOnHandle > UNITS_PER_HANDLE || !sections.equals(opened)) {
            closeHandle();
        }
        if (handle == null) {
            handle = new Handle(sections, records);
            opened = sections;
        }
        return handle;
    }

    private void closeHandle() {
        if (handle != null) {
            handle.close();
        }
        handle = null;
        unitsOnHandle = 0;
    }

    @Override
    public void close() {
        closeHandle();
        image.footprint.addAndGet(-unitBuffer.size());
        unitBuffer.close();
    }
}
