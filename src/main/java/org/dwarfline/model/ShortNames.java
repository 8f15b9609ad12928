package org.dwarfline.model;

import java.util.regex.Pattern;

/** Takes the parameters and template arguments out of a function's readable name. */
final class ShortNames {
    private static final Pattern RUST = Pattern.compile("_R|_ZN.*17h\\p{XDigit}{16}E");
    private static final Pattern TURBOFISH = Pattern.compile("::<(?!impl )");
    private static final Pattern CXX = Pattern.compile("\\.?(?:__imp_)?_{1,4}Z");
    private static final Pattern D = Pattern.compile("_D\\d");

    private ShortNames() {}

    /** The linkage name tells the language. */
    static String of(String linkageName, String readable) {
        if (readable.equals(linkageName)) {
            // Go writes type arguments in brackets, and DWARF's plain names have C++'s.
            return readable.endsWith(">") && !readable.contains(".")
                    ? CxxName.shorten(readable)
                    : withoutGroups(readable, '[', ']');
        }
        if (RUST.matcher(linkageName).lookingAt()) {
            return withoutGroups(TURBOFISH.matcher(readable).replaceAll("<"), '<', '>');
        }
        if (D.matcher(linkageName).lookingAt()) {
            return withoutGroups(readable.replace("!(", "("), '(', ')')
                    .replaceAll(" (?:const|immutable|inout|shared)\\b", "");
        }
        return CXX.matcher(linkageName).lookingAt() ? CxxName.shorten(readable) : readable;
    }

    /** Drops each group that follows a word. Others are part of the name, as in Rust's {@code <T as Trait>::f}. */
    private static String withoutGroups(String name, char open, char close) {
        StringBuilder kept = new StringBuilder();
        int depth = 0;
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            char before = i == 0 ? ' ' : name.charAt(i - 1);
            if (c == open && (depth > 0 || Character.isJavaIdentifierPart(before) || before == '}')) {
                depth++;
            } else if (depth == 0) {
                kept.append(c);
            } else if (c == close && before != '-') {
                depth--;
            }
        }
        return depth == 0 ? kept.toString() : name;
    }
}
