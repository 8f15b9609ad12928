package org.dwarfline.cli;

import java.util.OptionalInt;

/**
 * How the commands that print stacks were asked to print them.
 *
 * @param context how many source lines to show on each side of a frame's own; empty for no source
 */
record FrameFlags(boolean isJson, boolean isColoured, OptionalInt context) {
    static final Flag CONTEXT = Flag.of("--context=N", "show each frame's source line, and N lines around it");
    static final Flag COLOR =
            Flag.of("--color=WHEN", "auto (default: on a terminal, unless NO_COLOR is set), always or never");
    static final Flag FORMAT =
            Flag.of("--format=FORMAT", "text (default), or jsonl for one object a frame and no other text");

    static FrameFlags of(Arguments arguments, Console console) throws UsageException {
        String colour = arguments.choice(COLOR, "auto", "always", "never");
        String lines = arguments.value(CONTEXT);
        if (lines != null && !lines.matches("\\d{1,6}")) {
            throw new UsageException("--context takes a number of lines, not '" + lines + "'");
        }
        return new FrameFlags(
                arguments.choice(FORMAT, "text", "jsonl").equals("jsonl"),
                colour.equals("auto") ? console.wantsColour() : colour.equals("always"),
                lines == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(lines)));
    }
}
