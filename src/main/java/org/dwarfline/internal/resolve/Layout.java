package org.dwarfline.internal.resolve;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.internal.object.Outline;
import org.dwarfline.internal.object.Section;
import org.dwarfline.internal.object.Segment;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Frame;
import org.dwarfline.model.LoadSegment;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/** A binary's sections and segments, which turn a user's offsets into the addresses that its tables use. */
public final class Layout {
    private final Outline outline;
    /** Empty for a placed file, whose addresses need no section. */
    private final NavigableMap<Long, String> byAddress = new TreeMap<>();

    private final Map<String, Section> sections = new HashMap<>();
    private final List<Section> code = new ArrayList<>();
    private final @Nullable Section mainSection;
    private final long distance;
    /** Few users want them. Racing threads make equal lists. */
    private @Nullable List<LoadSegment> segments;

    public Layout(Outline file) {
        outline = file;

        for (Section section : file.sections()) {
            // PA-RISC's modules have many sections of one name, and an address must lead back to its own.
            String name =
                    sections.containsKey(section.name()) ? section.name() + "#" + section.index() : section.name();
            sections.putIfAbsent(name, section);
            if (!file.isLinked() && section.address() != 0) {
                byAddress.put(section.address(), name);
            }
            if (section.isCode() && section.size() != 0) {
                code.add(section);
            }
        }
        Section text = sections.get(".text");
        mainSection = code.size() == 1 ? code.get(0) : text != null && text.size() != 0 ? text : null;
        distance = file.isLinked() && !code.isEmpty()
                ? file.statedAddress(code.getFirst()) - code.getFirst().address()
                : 0;
    }

    public boolean isLinked() {
        return outline.isLinked();
    }

    public Outline outline() {
        return outline;
    }

    /** An address of the tables, as the user knows it. */
    public Address shown(long address) {
        Map.Entry<Long, String> holder = byAddress.floorEntry(address);
        return holder == null
                ? new Address(address + distance, null)
                : new Address(address - holder.getKey(), holder.getValue());
    }

    public @Nullable Section section(String name) {
        return sections.get(name);
    }

    /** An address of a linked file, as the tables know it. */
    public long inTables(long address) {
        return address - distance;
    }

    /** What an address with no section is taken to be in, in a file that is not linked; null if that would be a guess. */
    public @Nullable Section sectionAt(long address) {
        if (outline.statedAddresses().isEmpty()
                || (mainSection != null && mainSection.holds(offsetIn(mainSection, address)))) {
            return mainSection;
        }
        List<Section> holders = code.stream()
                .filter(section -> section.holds(offsetIn(section, address)))
                .toList();
        return holders.isEmpty() ? mainSection : holders.size() == 1 ? holders.getFirst() : null;
    }

    /** Such an address, as an offset into its section. */
    public long offsetIn(Section section, long address) {
        return address - outline.statedAddress(section);
    }

    public List<LoadSegment> segments() {
        List<LoadSegment> known = segments;
        if (known == null) {
            known = LoadSegments.of(outline);
            segments = known;
        }
        return known;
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

    /** A linked file's answer, with the addresses that the user knows. */
    public Resolution shown(Resolution answer) {
        return distance == 0 ? answer : withStarts(answer, start -> start + distance);
    }

    /**
     * The same for an address in a section. If the file is not linked, starts count from {@code base}, and one in
     * another section becomes unknown.
     */
    public Resolution shown(Resolution answer, Section section, long base) {
        return isLinked()
                ? shown(answer)
                : withStarts(
                        answer,
                        start -> section.holds(start - section.address())
                                ? base + start - section.address()
                                : Frame.NO_ADDRESS);
    }

    public Variable shown(Variable variable) {
        return new Variable(
                variable.linkageName(), shown(variable.start()).value(), variable.size(), variable.declaration());
    }

    private static Resolution withStarts(Resolution answer, LongUnaryOperator change) {
        List<Frame> frames = new ArrayList<>();
        for (Frame frame : answer.frames()) {
            long start = frame.startAddress();
            frames.add(new Frame(
                    frame.subprogram(),
                    frame.location(),
                    frame.inlined(),
                    start == Frame.NO_ADDRESS ? start : change.applyAsLong(start)));
        }
        return new Resolution(List.copyOf(frames), answer.miss());
    }
}
