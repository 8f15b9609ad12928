package org.dwarfline.trace;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Picks events by name and by process. With no names or no processes, it picks all. */
record EventFilter(List<Pattern> names, Set<Long> pids) {
    /** A star stands for any text, and a question mark for any one character. */
    static Pattern glob(String glob) {
        String regex = Arrays.stream(glob.splitWithDelimiters("\\*+|\\?", -1))
                .map(part -> part.startsWith("*") ? ".*" : part.equals("?") ? "." : Pattern.quote(part))
                .collect(Collectors.joining());
        return Pattern.compile(regex, Pattern.DOTALL);
    }

    boolean picks(String name) {
        return names.isEmpty()
                || names.stream().anyMatch(glob -> glob.matcher(name).matches());
    }

    boolean picks(long pid) {
        return pids.isEmpty() || pids.contains(pid);
    }
}
