package org.dwarfline.backtrace;

import java.util.List;
import java.util.regex.Pattern;

/** Tells a log's prefix before a number from the name of a value, such as "flags:" or "r8". */
final class LogPrefixes {
    private static final String LEVEL =
            "(?i:trace|debug|info|notice|log|warn|warning|err|error|severe|crit|critical|alert|emerg|fatal|panic)";
    private static final String STACK =
            "(?i:at|pc|ip|lr|caller|stack|(?:back|stack)trace|bt|frame#?\\d*|stderr|stdout)";

    /** Last words that end a prefix or a frame's number, whatever precedes them. */
    private static final Pattern LAST_WORD = Pattern.compile(String.join(
            "|",
            "-",
            ":",
            // A bracketed field, a column, a process's number, or a place in the source.
            ".*(?:[\\]|]:?|\\d\\):|\\.\\w+:\\d+:?)",
            // A number or a time stamp, and its zone.
            "[^a-zA-Z]*(?:T[^a-zA-Z]+)?[\\dZ]:?",
            "(?:UTC|GMT|[AP]M):?",
            "(?:" + LEVEL + "|[VDIWEF]|" + STACK + "):?",
            // Python's "ERROR:root:" and logcat's "E/tag:".
            "(?:" + LEVEL + ":|[VDIWEF]/).+:"));

    /** What may precede a tag that is any word. */
    private static final String BEFORE_TAG = String.join(
            "|",
            // syslog's date and host, in the traditional form and in RFC 3339's.
            "(?:(?:<\\d+>)?\\w{3} \\d\\d? [\\d:.]{8,}|[\\d-]{10}T[\\d:.]+[+-][\\d:]+) (?!" + LEVEL + " )\\S+",
            // logcat's time, process, thread and level.
            "[\\d-]+ [\\d:.]+ \\d+ \\d+ [VDIWEF]",
            // ESP-IDF's level and time.
            "[VDIWE] \\(\\d+\\)");

    private static final Pattern TAGGED = Pattern.compile("(?:" + BEFORE_TAG + ") \\S+:");

    /** A level, and then a logger with a qualified name. */
    private static final Pattern LOGGER = Pattern.compile("(?<!\\S)" + LEVEL + " \\w++(?:\\.|::)[\\w.:]+:$");

    private LogPrefixes() {}

    /** Whether these words, which are all that a line has before a number, are a prefix. None are one too. */
    static boolean isPrefix(List<String> words) {
        if (words.isEmpty() || LAST_WORD.matcher(words.getLast()).matches()) {
            return true;
        }
        if (!words.getLast().endsWith(":")) {
            return false;
        }
        String text = String.join(" ", words);
        return TAGGED.matcher(text).matches() || LOGGER.matcher(text).find();
    }
}
