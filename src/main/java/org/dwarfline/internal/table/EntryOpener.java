package org.dwarfline.internal.table;

import java.io.IOException;
import java.util.function.Consumer;
import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.line.UnitHeader;
import org.dwarfline.internal.locate.SplitFiles;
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
    private int unitsOnHandle;
    private Storage unitBuffer = Storage.EMPTY;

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
        UnitsOnDisk onDisk = image.onDiskIfSelfContained(header);
        return onDisk != null ? readAlone(onDisk, unit, reading) : readAmongAll(header, reading);
    }

    private <T> T readAlone(UnitsOnDisk onDisk, Unit unit, FailableFunction<Entries, T, IOException> reading)
            throws IOException {
        UnitHeader header = unit.header();
        Storage bytes = bufferOf(header.end() - header.offset());
        onDisk.read(unit.number, bytes);
        DebugSections sections = image.sections.withInfo(bytes);
        try (Handle alone = new Handle(sections, records)) {
            return reading.apply(new Entries(alone, sections, 0, header.root() - header.offset(), Source.ALONE));
        }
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

    private <T> T readAmongAll(UnitHeader header, FailableFunction<Entries, T, IOException> reading)
            throws IOException {
        DebugSections sections = image.withAllUnits();
        if (++unitsOnHandle > UNITS_PER_HANDLE) {
            closeHandle();
        }
        if (handle == null) {
            handle = new Handle(sections, records);
        }
        return reading.apply(new Entries(handle, sections, header.offset(), header.root(), Source.WHOLE));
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
        unitBuffer.close();
    }
}
