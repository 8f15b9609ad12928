package org.dwarfline.internal.object;

import org.dwarfline.internal.collect.RangeMap;
import org.dwarfline.internal.collect.RangePainter;

/** The addresses that hold code: the executable sections, or the segments of a file that has no sections. */
public final class CodeRanges {
    private final RangeMap ranges;

    public static CodeRanges of(ObjectFile file) {
        return new CodeRanges(file, false);
    }

    /** The same with the data's addresses added.  */
    public static CodeRanges withData(ObjectFile file) {
        return new CodeRanges(file, true);
    }

    private CodeRanges(ObjectFile file, boolean withData) {
        RangePainter painter = new RangePainter();
        for (Section section : file.sections()) {
            if (section.isCode() || (withData && section.isLoaded())) {
                painter.paint(section.address(), section.address() + section.size(), 0);
            }
        }
        for (Segment segment : file.segments()) {
            if (withData
                    ? segment.fileSize() != 0 || segment.address() != 0
                    : file.sections().isEmpty() && segment.executable()) {
                painter.paint(segment.address(), segment.address() + segment.memorySize(), 0);
            }
        }
        ranges = painter.finish();
    }

    /** The first address of code; -1, the highest address, if there is none. */
    public long lowest() {
        return ranges.segmentCount() == 0 ? -1 : ranges.start(0);
    }

    public boolean contains(long address) {
        return ranges.get(address) != RangeMap.NONE;
    }

    /** The next address where code starts or ends; 0 if there is none. */
    public long nextChange(long address) {
        return ranges.nextStart(address);
    }
}
