package org.dwarfline.internal.object;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a binary's headers say of it, whether they come from the binary or from an index. See {@link ObjectFile}.
 *
 * @param sections at the addresses that the tables use
 * @param statedAddresses where other tools see each section. It is empty if that is the usual place: the section's own
 *     address in a linked file, and 0 in any other.
 */
public record Outline(
        String format,
        String architecture,
        @Nullable String buildId,
        int addressSize,
        boolean isLinked,
        boolean isPositionIndependent,
        long imageBase,
        List<Section> sections,
        List<Segment> segments,
        List<Long> statedAddresses) {

    public long statedAddress(Section section) {
        return !statedAddresses.isEmpty() ? statedAddresses.get(section.index()) : isLinked ? section.address() : 0;
    }

    /** How far a binary of the same build lies from these sections. prelink moves one, and leaves its debug file. */
    public long distanceTo(Outline binary) {
        if (!isLinked || !binary.isLinked || !format.equals(ObjectFile.ELF)) {
            return 0;
        }
        // Code comes first, since prelink may lower a program's first segment and leave its code in place.
        Section text = text();
        Section movedText = binary.text();
        if (text != null && movedText != null) {
            return binary.statedAddress(movedText) - text.address();
        }
        boolean hasBases = binary.sections.isEmpty()
                && binary.isPositionIndependent
                && !binary.segments.isEmpty()
                && !segments.isEmpty();
        long ownDistance = text == null ? 0 : statedAddress(text) - text.address();
        return hasBases
                ? binary.segments.getFirst().address() - segments.getFirst().address() + ownDistance
                : 0;
    }

    /** The outline of such a binary, for tables that were made from this one. */
    public Outline movedTo(Outline binary) {
        long distance = distanceTo(binary);
        if (!isLinked || (distance == 0 && statedAddresses.isEmpty())) {
            return this;
        }
        List<Long> stated =
                sections.stream().map(section -> section.address() + distance).toList();
        return new Outline(
                format,
                architecture,
                buildId,
                addressSize,
                true,
                isPositionIndependent,
                imageBase,
                sections,
                binary.segments,
                stated);
    }

    private @Nullable Section text() {
        for (Section section : sections) {
            if (section.isCode() && section.name().equals(".text")) {
                return section;
            }
        }
        return null;
    }
}
