package org.dwarfline.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a binary is, and how its debug information was found.
 *
 * @param format "ELF", "Mach-O" or "PE"
 * @param buildId the GNU build id, Mach-O UUID or CodeView GUID, in lower-case hexadecimal
 * @param attempts every place that was tried, in order
 * @param advice what to install or pass for fuller answers; empty if nothing is lacking
 */
public record Account(
        String format, String architecture, @Nullable String buildId, List<Attempt> attempts, List<String> advice) {
    /** A kind of information. More may be added. */
    public enum Part {
        /** A saved index, which stands for all the others. */
        INDEX,
        SYMBOLS,
        /** Lines and functions. */
        DWARF,
        /** Names and entries that dwz moved to a file that several binaries share. */
        SHARED_DWARF,
        /** The functions of units that were compiled with {@code -gsplit-dwarf}. */
        SPLIT_DWARF
    }

    /**
     * One place that was tried.
     *
     * @param place a path or a URL
     * @param refusal why it was not used; null if it was
     */
    public record Attempt(Part part, String place, @Nullable String refusal) {}

    /** The places that a kind of information came from. */
    public List<String> sourcesOf(Part part) {
        return attempts.stream()
                .filter(attempt -> attempt.part() == part && attempt.refusal() == null)
                .map(Attempt::place)
                .distinct()
                .toList();
    }
}
