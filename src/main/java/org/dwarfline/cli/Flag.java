package org.dwarfline.cli;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A flag with its help. It is declared as the help shows it: {@code "-e, --exe=FILE"} or {@code "--demangle[=STYLE]"}. */
public final class Flag {
    private static final int HELP_COLUMN = 26;

    private final String declaration;
    private final String help;

    /** The letter, if it has one, and then its long names. */
    final List<String> names = new ArrayList<>();

    final boolean needsValue;
    final boolean mayHaveValue;

    /** The flag that it counts as, which is itself unless it is an alias. */
    final Flag meaning;

    private Flag(String declaration, String help, @Nullable Flag original) {
        this.declaration = declaration;
        this.help = help;
        meaning = original != null ? original : this;
        mayHaveValue = declaration.contains("[=");
        needsValue = !mayHaveValue && declaration.contains("=");
        for (String name : StringUtils.split(StringUtils.substringBefore(declaration, '='), ", [")) {
            names.add(StringUtils.stripStart(name, "-"));
        }
    }

    /** A line break in the help goes on in the same column. */
    public static Flag of(String declaration, String help) {
        return new Flag(declaration, help, null);
    }

    /** One that is accepted for the sake of another tool's clients, and that the help leaves out. */
    public static Flag hidden(String declaration) {
        return of(declaration, "");
    }

    /** Another tool's name for this flag. */
    public Flag alias(String otherDeclaration) {
        return new Flag(otherDeclaration, "the same as " + this, this);
    }

    String helpLines() {
        String lead = StringUtils.rightPad("  " + declaration + "  ", HELP_COLUMN);
        return help.isEmpty() ? "" : lead + help.replace("\n", "\n" + " ".repeat(HELP_COLUMN)) + "\n";
    }

    /** Its first long name, with the dashes. */
    @Override
    public String toString() {
        return "--" + names.get(names.getFirst().length() == 1 ? 1 : 0);
    }
}
