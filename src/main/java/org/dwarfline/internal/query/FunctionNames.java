package org.dwarfline.internal.query;

import java.util.List;
import java.util.regex.Pattern;

/** The ways that a user may type a demangled name. Immutable. */
final class FunctionNames {
    private static final Pattern NOISE = Pattern.compile("\\(anonymous namespace\\)::|\\[abi:\\w+]");
    private static final Pattern LEADING_CONST = Pattern.compile("const ((?:unsigned |signed |long )*[\\w:]+)");
    private static final Pattern GO_NOISE = Pattern.compile("\\(\\*(?=\\w)|\\)(?=\\.)|(?<=\\w)\\[.+]");
    private static final Pattern RUST_TRAIT = Pattern.compile(" as .*>(?=::)");
    private static final String OPERATOR = "operator";

    private final String full;
    private final boolean hasParameters;
    /** With and without template arguments. */
    private final List<String> inFull;

    private final List<String> withoutQualifiers;
    private final List<String> withoutParameters;

    FunctionNames(String demangled) {
        String plain = withoutNoise(demangled).replace("(void)", "()");
        // The demangler writes "char const*".
        full = plain.contains("const ") ? LEADING_CONST.matcher(plain).replaceAll("$1 const") : plain;
        String bare = withoutParameters(full);
        hasParameters = bare.length() != full.length();
        inFull = spellings(full);
        withoutQualifiers =
                hasParameters && !full.endsWith(")") ? spellings(full.substring(0, full.lastIndexOf(')') + 1)) : inFull;
        withoutParameters = hasParameters ? spellings(bare) : inFull;
    }

    private static List<String> spellings(String name) {
        if (name.startsWith("<")) {
            return List.of(
                    name,
                    withoutArguments(name),
                    withoutArguments(RUST_TRAIT.matcher(name).replaceFirst(">")));
        }
        return name.indexOf('<') < 0 && name.indexOf('.') < 0 ? List.of(name) : List.of(name, withoutArguments(name));
    }

    private static String withoutNoise(String name) {
        int clause = name.lastIndexOf(" requires ");
        // What follows a clause may be a lambda inside the constrained function.
        boolean endsInClause = clause > 0 && name.indexOf("::'", clause) < 0 && name.indexOf("::$_", clause) < 0;
        String bare = endsInClause ? name.substring(0, clause) : name;
        return bare.contains("(anon") || bare.contains("[abi")
                ? NOISE.matcher(bare).replaceAll("")
                : bare;
    }

    /** What a function is filed under: its own name, with no scope, template arguments or parameters. */
    static String key(String name) {
        String bare = withoutArguments(withoutParameters(withoutNoise(name)));
        int operator = operatorAt(bare);
        if (operator >= 0) {
            return OPERATOR;
        }
        return bare.substring(
                Math.max(bare.lastIndexOf('.'), Math.max(bare.lastIndexOf(':'), bare.lastIndexOf(' '))) + 1);
    }

    /** Whether the query is the name's end, from a "::" on. Template arguments and parameters count if it has them. */
    boolean matches(FunctionNames query) {
        for (String name :
                !query.hasParameters ? withoutParameters : query.full.endsWith(")") ? withoutQualifiers : inFull) {
            if (endsWith(name, query.full)) {
                return true;
            }
        }
        return false;
    }

    /** Spaces are ignored, except that one may part a template function from its return type. */
    private static boolean endsWith(String name, String wanted) {
        boolean isGlobal = wanted.startsWith("::");
        int at = name.length();
        for (int i = wanted.length() - 1; i >= (isGlobal ? 2 : 0); i--) {
            if (wanted.charAt(i) != ' ') {
                do {
                    at--;
                } while (at >= 0 && name.charAt(at) == ' ');
                if (at < 0 || name.charAt(at) != wanted.charAt(i)) {
                    return false;
                }
            }
        }
        return at == 0
                || name.charAt(at - 1) == ' '
                || (!isGlobal && (name.charAt(at - 1) == ':' || name.charAt(at - 1) == '.'));
    }

    private static String withoutParameters(String name) {
        int close = name.lastIndexOf(')');
        // What may follow parameters is qualifiers. Go's "main.(*T).f" and a local class's scope are no parameters.
        if (close < 0
                || name.endsWith(OPERATOR + "()")
                || !name.substring(close + 1)
                        .replace("const", "")
                        .replace("volatile", "")
                        .replace("&", "")
                        .isBlank()) {
            return name;
        }
        int depth = 0;
        for (int i = close; i > 0; i--) {
            depth += name.charAt(i) == ')' ? 1 : name.charAt(i) == '(' ? -1 : 0;
            if (depth == 0) {
                return name.substring(0, i);
            }
        }
        return name;
    }

    /** Rust's "&lt;Type&gt;::f" keeps its type. An operator keeps its angle brackets. */
    private static String withoutArguments(String name) {
        if (name.indexOf('.') > 0 && !name.contains("::")) {
            // Go's "main.(*T[int]).f" is typed as "main.T.f".
            return GO_NOISE.matcher(name).replaceAll("");
        }
        int operator = operatorAt(name);
        StringBuilder kept = new StringBuilder();
        int depth = 0;
        for (int i = name.startsWith("<") ? 1 : 0; i < (operator < 0 ? name.length() : operator); i++) {
            char c = name.charAt(i);
            depth += c == '<' ? 1 : 0;
            if (depth == 0 && c != '>') {
                kept.append(c);
            }
            depth -= c == '>' && depth > 0 ? 1 : 0;
        }
        String plain = kept + (operator < 0 ? "" : withoutOwnArguments(name.substring(operator)));
        return plain.endsWith("::") ? plain.substring(0, plain.length() - 2) : plain;
    }

    private static String withoutOwnArguments(String operator) {
        int depth = 0;
        for (int i = operator.length() - 1; operator.endsWith(">") && i > OPERATOR.length(); i--) {
            depth += operator.charAt(i) == '>' ? 1 : operator.charAt(i) == '<' ? -1 : 0;
            if (depth == 0) {
                return operator.substring(0, i);
            }
        }
        return operator;
    }

    /** Where the name of an operator starts, if that is the name's last part; else -1. */
    private static int operatorAt(String name) {
        int at = name.lastIndexOf(OPERATOR);
        int after = at + OPERATOR.length();
        boolean isWord = at >= 0
                && (at == 0 || !Character.isJavaIdentifierPart(name.charAt(at - 1)))
                && after < name.length()
                && !Character.isJavaIdentifierPart(name.charAt(after));
        return isWord && (name.charAt(after) == ' ' || name.indexOf("::", after) < 0) ? at : -1;
    }
}
