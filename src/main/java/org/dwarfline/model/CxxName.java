package org.dwarfline.model;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the qualified name in a C++ function's demangled text, in GNU's spelling or LLVM's. It reads from the right,
 * which never reaches the return type, where "&lt;" may be a bracket or an operator.
 */
final class CxxName {
    /** Such as "non-virtual thunk to ". */
    private static final Pattern SPECIAL = Pattern.compile("(?:[\\w-]++ ){1,5}(?:to|for|in) ");
    /** A clone's suffix in either spelling, tags, attributes, and LLVM's mark on a constrained friend. */
    private static final Pattern NOISE =
            Pattern.compile(" \\[clone [^]]*+]| \\(\\.[^)]*+\\)|\\[abi:\\w++]| \\[enable_if:[^]]*+]|(?<=::)friend ");
    /** LLVM writes an instance of {@code operator<} as {@code operator<<int>}. */
    private static final Pattern OPERATOR = Pattern.compile(
            "\\(anonymous namespace\\)|\\boperator(?:<=>|<<=|>>=|->\\*?"
                    + "|<<(?=[ <,>)]|\\((?!anonymous))|>>|[<>]=?|\\(\\)|\\[]|[-+*/%&|^~!=,]++|\"\" ?| (?:new|delete)\\b(?:\\[])?|( ))");

    private static final Pattern LOCAL_ENTITY = Pattern.compile("::(?:'|\\$_)");
    private static final String REQUIRES = " requires ";
    private static final String[] QUALIFIERS = {" const", " volatile", " restrict", " &&", " &"};

    private final String text;
    /** The text, with letters in place of the punctuation that is part of a name, and zeros for what is dropped. */
    private final char[] shape;

    private CxxName(String text) {
        this.text = text;
        shape = text.toCharArray();
    }

    /** Returns the text itself if it cannot be read. */
    static String shorten(String demangled) {
        Matcher special = SPECIAL.matcher(demangled);
        int start = special.lookingAt() ? special.end() : 0;
        int version = demangled.indexOf('@', demangled.lastIndexOf(')') + 1);
        int end = version < start ? demangled.length() : version;
        CxxName name =
                new CxxName(NOISE.matcher(demangled.substring(start, end)).replaceAll(""));
        name.maskOperators();
        name.dropConstraints();
        String found = name.read();
        return found.isEmpty() ? demangled : demangled.substring(0, start) + found + demangled.substring(end);
    }

    private void maskOperators() {
        Matcher operator = OPERATOR.matcher(text);
        for (int at = 0; operator.find(at); ) {
            Arrays.fill(shape, operator.start(), operator.end(), '_');
            at = operator.group(1) == null ? operator.end() : maskConversion(operator.end());
        }
    }

    /** Masks the type in {@code operator char const*()}, but for its template arguments. Returns its end. */
    private int maskConversion(int start) {
        int angles = 0;
        int parentheses = 0;
        int at = start;
        for (; at < shape.length; at++) {
            char c = shape[at];
            angles += c == '<' ? 1 : c == '>' ? -1 : 0;
            if (angles == 0 && c != '>') {
                boolean isPartOfType = text.charAt(at - 1) == ' ' || text.startsWith("(*)", at - 3);
                if (parentheses == 0 && c == '(' && !isPartOfType && !text.startsWith("(anonymous", at)) {
                    break;
                }
                parentheses += c == '(' ? 1 : c == ')' ? -1 : 0;
                shape[at] = parentheses < 0 ? c : '_';
            }
            if (angles < 0 || parentheses < 0) {
                break;
            }
        }
        return at;
    }

    /** A clause follows the parameters, and runs to the end or to the lambda that is inside the function. */
    private void dropConstraints() {
        if (!text.contains(REQUIRES)) {
            return;
        }
        Matcher local = LOCAL_ENTITY.matcher(text);
        int clause = -1;
        int angles = 0;
        int parentheses = 0;
        for (int at = 0; at < shape.length; at++) {
            if (angles == 0 && parentheses == 0) {
                if (clause < 0 && text.startsWith(REQUIRES, at)) {
                    clause = at;
                } else if (clause >= 0 && local.region(at, shape.length).lookingAt()) {
                    Arrays.fill(shape, clause, at, '\0');
                    clause = -1;
                }
            }
            parentheses += shape[at] == '(' ? 1 : shape[at] == ')' ? -1 : 0;
            angles += parentheses > 0 || !isAngleBracket(at) ? 0 : shape[at] == '<' ? 1 : -1;
        }
        if (clause >= 0) {
            Arrays.fill(shape, clause, shape.length, '\0');
        }
    }

    /** Empty if the brackets do not match. */
    private String read() {
        StringBuilder reversed = new StringBuilder();
        int end = beforeDeclarators();
        for (int braces = 0; end > 0; ) {
            char c = shape[end - 1];
            if (c == '\0') {
                end--;
            } else if (c == ')' || c == '>') {
                end = openerOf(end - 1);
                // GNU parts "operator<" from its arguments.
                end -= c == '>' && end > 0 && shape[end - 1] == ' ' ? 1 : 0;
            } else if (text.startsWith("::", end) && beforeQualifiers(end) < end) {
                end = beforeQualifiers(end);
            } else if (braces == 0 && " *&(".indexOf(c) >= 0) {
                break;
            } else {
                braces += c == '}' ? 1 : c == '{' ? -1 : 0;
                reversed.append(text.charAt(--end));
            }
        }
        return end < 0 ? "" : reversed.reverse().toString();
    }

    /** The end of the name's own parameters. In {@code void (*f(int))(char)} the return type goes on after them. */
    private int beforeDeclarators() {
        int end = shape.length;
        while (true) {
            end = beforeQualifiers(end);
            int open = end > 0 && (shape[end - 1] == ')' || shape[end - 1] == ']') ? openerOf(end - 1) : -1;
            int before = open > 0 && shape[open - 1] == ' ' ? open - 1 : open;
            if (before <= 0 || (shape[before - 1] != ')' && shape[before - 1] != ']')) {
                return end;
            }
            end = shape[before - 1] == ')' ? before - 1 : before;
        }
    }

    private int beforeQualifiers(int end) {
        int at = end;
        for (int last = -1; at != last; ) {
            last = at;
            while (at > 0 && shape[at - 1] == '\0') {
                at--;
            }
            for (String qualifier : QUALIFIERS) {
                boolean isHere =
                        text.startsWith(qualifier, at - qualifier.length()) && shape[at - qualifier.length()] == ' ';
                at -= isHere ? qualifier.length() : 0;
            }
        }
        return at;
    }

    /** -1 if there is none. Angle brackets inside parentheses do not count, since they may be operators. */
    private int openerOf(int close) {
        int angles = 0;
        int others = 0;
        for (int at = close; at >= 0; at--) {
            char c = shape[at];
            others += c == ')' || c == ']' ? 1 : c == '(' || c == '[' ? -1 : 0;
            if (others == 0 && shape[close] == '>' && isAngleBracket(at)) {
                angles += c == '>' ? 1 : -1;
            }
            if (others == 0 && angles == 0) {
                return at;
            }
        }
        return -1;
    }

    /** LLVM puts spaces around an operator, and GNU puts its operands in parentheses. */
    private boolean isAngleBracket(int at) {
        char before = at == 0 ? ' ' : shape[at - 1];
        char after = at + 1 == shape.length ? '\0' : shape[at + 1];
        return switch (shape[at]) {
            case '<' -> before != ')' && before != '<' && after != ' ' && after != '=' && after != '<';
            case '>' -> before != '-' && after != '=';
            default -> false;
        };
    }
}
