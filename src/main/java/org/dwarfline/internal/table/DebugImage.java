package org.dwarfline.internal.table;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicLong;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ExpansionLimit;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.line.Abbreviations;
import org.dwarfline.internal.line.UnitHeader;
import org.dwarfline.internal.locate.SplitFiles;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.object.UnitsOnDisk;
import org.dwarfline.internal.shim.Handle;
import org.dwarfline.internal.shim.Records;
import org.dwarfline.internal.shim.Shim;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** What the builders of one binary's tables share. */
final class DebugImage implements AutoCloseable {
    private static final int STRING_BYTES_PER_FUNCTION = 48;
    /** libdw takes a range list at offset 0 or 1 for a request to find the list itself. */
    private static final int RANGES_PADDING = 16;

    final DebugSections sections;
    final SplitFiles splitFiles;
    final LiveCode live;
    final ExpansionLimit allowance;
    /** Of all sections, those on disk too. */
    final long sourceSize;
    /** In bytes. Whatever is built adds itself. */
    final AtomicLong footprint;
    /** The part of the footprint that is {@link #subprograms}, and the part of that which is their names. */
    private final AtomicLong subprogramsSize = new AtomicLong();

    private final AtomicLong namesSize = new AtomicLong();

    final ConcurrentMap<Text, Text> paths = new ConcurrentHashMap<>();
    /**
     * By where libdw finds the name, or by the name itself if that memory comes and goes. Every unit
     * that inlines a function describes it again.
     */
    final ConcurrentMap<Object, Subprogram> subprograms;

    private final ConcurrentMap<Long, Boolean> isSelfContainedByTable = new ConcurrentHashMap<>();

    /** Set when units that were left on disk have had to be read all at once. */
    private volatile @Nullable DebugSections fetched;

    private boolean isMended;
    private volatile @Nullable SharedUnits shared;
    private @Nullable Storage paddedRanges;

    /** Why some unit could not be read whole; null if all that were tried could. */
    volatile @Nullable Miss gap;

    DebugImage(DebugSections sections, SplitFiles splitFiles, LiveCode live, AtomicLong footprint) {
        this.footprint = footprint;
        this.sections = sections;
        this.splitFiles = splitFiles;
        this.live = live;
        UnitsOnDisk onDisk = sections.unitsOnDisk();
        sourceSize = sections.size() + (onDisk == null ? 0 : onDisk.size());
        allowance = new ExpansionLimit(sourceSize);
        long likelyCount = sections.get(DebugSection.STR).size() / STRING_BYTES_PER_FUNCTION;
        subprograms = new ConcurrentHashMap<>((int) Math.min(likelyCount, 1 << 20));
    }

    /** Where the units are to be read from; null if all are in memory. */
    @Nullable
    UnitsOnDisk onDisk() {
        return fetched == null ? sections.unitsOnDisk() : null;
    }

    long infoSize() {
        UnitsOnDisk onDisk = sections.unitsOnDisk();
        return onDisk == null ? sections.get(DebugSection.INFO).size() : onDisk.size();
    }

    boolean isSelfContained(UnitHeader unit) {
        return sections.supplement() == null
                && isSelfContainedByTable.computeIfAbsent(
                        unit.abbreviations(), table -> Abbreviations.referOnlyWithinUnit(sections, table));
    }

    synchronized SharedUnits sharedUnits(UnitsOnDisk onDisk) throws IOException {
        SharedUnits units = shared != null ? shared : new SharedUnits(sections, onDisk);
        shared = units;
        return units;
    }

    /** In bytes: what is kept of the units on disk. */
    long unitsFootprint() {
        UnitsOnDisk onDisk = sections.unitsOnDisk();
        SharedUnits units = shared;
        DebugSections whole = fetched;
        return onDisk == null
                ? 0
                : onDisk.footprint() + (units == null ? 0 : units.footprint()) + (whole == null ? 0 : onDisk.size());
    }

    void countSubprograms(long size, long ofNames) {
        footprint.addAndGet(size);
        subprogramsSize.addAndGet(size);
        namesSize.addAndGet(ofNames);
    }

    /** For when the tables have been dropped. */
    void forgetSubprograms() {
        subprograms.clear();
        footprint.addAndGet(-subprogramsSize.getAndSet(0));
        allowance.charge(-namesSize.getAndSet(0));
    }

    /** Frees the units that can be read again. No builder may be at work, or have a handle open. */
    synchronized void shedUnits() {
        if (shared != null) {
            shared.close();
            shared = null;
        }
        if (fetched != null && !isMended) {
            fetched.get(DebugSection.INFO).close();
            fetched = null;
        }
    }

    /** The sections with the whole of .debug_info. What is to be mended cannot be read again, so it is never shed. */
    synchronized DebugSections withAllUnits(boolean isToBeMended) throws IOException {
        UnitsOnDisk onDisk = sections.unitsOnDisk();
        if (onDisk != null && fetched == null) {
            fetched = sections.withInfo(onDisk.readAll(Shim.memory()));
        }
        isMended |= isToBeMended;
        return Objects.requireNonNullElse(fetched, sections);
    }

    /** A handle on a split unit, whose addresses, and before version 5 its range lists, are in the binary. */
    Handle openSplit(SplitFiles.Found unit, Skeleton skeleton, long addressesBase, Records records) throws IOException {
        allowance.addSource(unit.sections().size());
        Storage addresses = sections.get(DebugSection.ADDR);
        long base = Math.clamp(addressesBase, 0, addresses.size());
        unit.sections().borrow(DebugSection.ADDR, addresses.slice(base, addresses.size() - base));
        boolean isStandard = unit.header().encoding().version() >= 5;
        if (!isStandard) {
            unit.sections().borrow(DebugSection.RANGES, paddedRanges());
        } else if (!unit.sections().has(DebugSection.RNGLISTS)) {
            // Up to version 10, gcc leaves a split unit's lists among its skeleton's, whose header is before the base.
            Storage lists = sections.get(DebugSection.RNGLISTS);
            long header = skeleton.rangesBase() - (unit.header().encoding().offsetSize() == 8 ? 20 : 12);
            if (Unsigned.less(header, lists.size())) {
                unit.sections().borrow(DebugSection.RNGLISTS, lists.slice(header, lists.size() - header));
            }
        }
        Handle handle = new Handle(unit.sections(), records);
        handle.setSkeleton(skeleton.lowPc(), isStandard ? 0 : RANGES_PADDING + skeleton.rangesBase());
        return handle;
    }

    private synchronized Storage paddedRanges() throws IOException {
        if (paddedRanges == null) {
            Storage ranges = sections.get(DebugSection.RANGES);
            paddedRanges = Shim.memory().allocate(RANGES_PADDING + ranges.size());
            paddedRanges.put(RANGES_PADDING, ranges);
        }
        return paddedRanges;
    }

    void noteGap(@Nullable Miss lack) {
        if (gap == null) {
            gap = lack;
        }
    }

    @Override
    public synchronized void close() {
        sections.close();
        splitFiles.close();
        isMended = false;
        shedUnits();
        if (paddedRanges != null) {
            paddedRanges.close();
            paddedRanges = null;
        }
    }
}
