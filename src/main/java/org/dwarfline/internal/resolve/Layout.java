package org.dwarfline.internal.resolve;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.internal.object.Outline;
import org.dwarfline.internal.object.Section;
import org.dwarfline.internal.object.Segment;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Resolution;
import org.jspecify.annotations.Nullable;

/** A binary's sections and segments, which turn a user's offsets into the addresses that its tables use. */
public final class Layout {
    private final Outline outline;
    /** Empty for a placed file, whose addresses need no section. */
    private final NavigableMap<Long, Section> byAddress = new TreeMap<>();

    private final Map<String, Section> sections = new HashMap<>();
    private final @Nullable Section mainSection;

    public Layout(Outline file) {
        outline = file;

        List<Section> code = new ArrayList<>();
        for (Section section : file.sections()) {
            sections.putIfAbsent(section.name(), section);
            if (!file.isLinked() && section.address() != 0) {
                byAddress.put(section.address(), section);
            }
            if (section.isCode() && section.size() != 0) {
                code.add(section);
            }
        }
        Section text = sections.get(".text");
        mainSection = code.size() == 1 ? code.get(0) : text != null && text.size() != 0 ? text : null;
    }

    public boolean isLinked() {
        return outline.isLinked();
    }

    public Outline outline() {
        return outline;
    }

    /** An address of the tables, as the user knows it. */
    public Address shown(long address) {
        Map.Entry<Long, Section> holder = byAddress.floorEntry(address);
        return holder == null
                ? new Address(address, null)
                : new Address(address - holder.getKey(), holder.getValue().name());
    }

    public @Nullable Section section(String name) {
        return sections.get(name);
    }

    /** What an offset with no section is taken to be in; null if that would be a guess. */
    public @Nullable Section mainSection() {
        return mainSection;
    }

    public AddressRange loadedRange() {
        long start = -1;
        long end = 0;
        for (Segment segment : outline.segments()) {
            boolean isPageZero = outline.format().equals(ObjectFile.MACH_O)
                    && segment.address() == 0
                    && segment.fileSize() == 0
                    && !segment.executable();
            if (!isPageZero) {
                start = Unsigned.min(start, segment.address());
                end = Unsigned.max(end, segment.address() + segment.memorySize());
            }
        }
        // A PE file's headers are loaded before its first section.
        return new AddressRange(outline.imageBase() != 0 ? outline.imageBase() : Unsigned.min(start, end), end);
    }

    public OptionalLong addressOfFileOffset(long offset) {
        for (Segment segment : outline.segments()) {
            if (segment.holdsOffset(offset)) {
                return OptionalLong.of(segment.address() + (offset - segment.offset()));
            }
        }
        return OptionalLong.empty();
    }

    /** Hides the made-up addresses of a file that is not linked. A start in another section becomes unknown. */
    public static Resolution relativeTo(Section section, Resolution answer) {
        List<Frame> frames = new ArrayList<>();
        for (Frame frame : answer.frames()) {
            long start = frame.startAddress() - section.address();

            long known = section.holds(start) ? start : Frame.NO_ADDRESS;
            frames.add(new Frame(frame.subprogram(), frame.location(), frame.inlined(), known));
        }
        return new Resolution(List.copyOf(frames), answer.miss());
    }
}
