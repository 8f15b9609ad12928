package org.dwarfline.table;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.dwarfline.bytes.FormatException;
import org.dwarfline.line.LineProgram;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.dwarfline.object.DebugSection;
import org.dwarfline.object.DebugSections;

/** What the builders of one binary's tables share. */
final class DebugImage {
    private static final int STRING_BYTES_PER_FUNCTION = 48;

    final DebugSections sections;
    final Units units;
    final LiveCode live;
    final ConcurrentMap<Text, Text> paths = new ConcurrentHashMap<>();
    /** By where libdw finds the name. Every unit that inlines a function describes it again. */
    final ConcurrentMap<Long, Subprogram> subprograms;

    DebugImage(DebugSections sections, Units units, LiveCode live) {
        this.sections = sections;
        this.units = units;
        this.live = live;
        long likelyCount = sections.get(DebugSection.STR).size() / STRING_BYTES_PER_FUNCTION;
        subprograms = new ConcurrentHashMap<>((int) Math.min(likelyCount, 1 << 20));
    }

    LineProgram lineProgram(Unit unit) throws FormatException {
        return new LineProgram(sections, unit.lineProgram, unit.directory);
    }
}
