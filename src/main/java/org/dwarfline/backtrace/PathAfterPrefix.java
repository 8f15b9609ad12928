package org.dwarfline.backtrace;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds where a path starts, when nothing but a space may part it from a log's prefix and it may have spaces itself. */
final class PathAfterPrefix {
    private static final int MAX_PATH_LENGTH = 4096;
    /** rsyslog's escape of a control character, C's, and grep's line number. */
    private static final String CODE = "#0\\d\\d|\\\\[nt]|-\\d{1,9}-(?=\\.{0,2}/)";

    private static final Pattern ROOTED = Pattern.compile("(?:^|[\\s\"':=(,|>\\uFEFF]|" + CODE + ")(?=\\.{0,2}/)");
    private static final Pattern PREFIX_END = Pattern.compile("[:\\]|>]\\s+|[\\t\\uFEFF\"']|" + CODE);

    private PathAfterPrefix() {}

    /** The path that the line ends in. */
    static String find(NamedModules modules, String line) {
        String text = line.substring(Math.max(0, line.length() - MAX_PATH_LENGTH));
        int lastRooted = -1;
        for (Matcher root = ROOTED.matcher(text); root.find(); ) {
            lastRooted = root.end();
            if ((lastRooted == 0 && text.indexOf(' ') < 0 && text.indexOf(':') < 0)
                    || modules.knows(text.substring(lastRooted))) {
                return text.substring(lastRooted);
            }
        }
        int start = 0;
        for (Matcher end = PREFIX_END.matcher(text); end.find(); ) {
            start = end.end();
        }
        String lastWord = text.substring(text.lastIndexOf(' ') + 1);
        if (lastRooted >= start) {
            // A shorter end of a path that is not here would be some other file, unless the user named it.
            return modules.wasGiven(lastWord) ? lastWord : text.substring(lastRooted);
        }
        while (text.indexOf(' ', start) >= 0 && !modules.knows(text.substring(start))) {
            start = text.indexOf(' ', start) + 1;
        }
        return text.substring(start);
    }
}
