package org.dwarfline.internal.format.ctf;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dwarfline.internal.format.ctf.IntegerClass.Kind;
import org.dwarfline.internal.format.ctf.StructClass.Member;
import org.dwarfline.internal.format.ctf.VariantClass.Option;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.model.Text;

/** Parses the types and declarations of CTF 1.8's metadata language. */
final class TsdlTypes {
    private static final Set<String> KEYWORDS =
            Set.of("integer", "floating_point", "string", "struct", "variant", "enum");

    /** The name of the clock that each timestamp is mapped to. */
    final Map<IntegerClass, String> clockNames = new HashMap<>();

    private final TsdlTokens tokens;
    private final Map<String, Object> environment;
    /** Innermost first. A name is an alias, or a keyword and a tag such as "struct header". */
    private final Deque<Map<String, FieldClass>> scopes = new ArrayDeque<>(List.of(new HashMap<>()));
    /** The integers whose arrays are strings. */
    private final Set<FieldClass> characters = new HashSet<>();

    private int nesting;

    TsdlTypes(TsdlTokens tokens, Map<String, Object> environment) {
        this.tokens = tokens;
        this.environment = environment;
    }

    /** Braces, with assignments and declarations in them. */
    TsdlBlock block() throws FormatException {
        TsdlBlock block = new TsdlBlock();
        for (open(); !closes(); ) {
            if (tokens.isAtOneOf(KEYWORDS) || tokens.isAt("typedef") || tokens.isAt("typealias")) {
                declaration();
                continue;
            }
            String name = tokens.dottedName();
            if (tokens.take(":=")) {
                block.entries.put(name, type());
            } else {
                tokens.expect("=");
                block.entries.put(name, tokens.value());
            }
            tokens.expect(";");
        }
        return block;
    }

    private void open() throws FormatException {
        tokens.expect("{");
        scopes.push(new HashMap<>());
    }

    private boolean closes() throws FormatException {
        boolean isAtEnd = tokens.take("}");
        if (isAtEnd) {
            scopes.pop();
        }
        return isAtEnd;
    }

    /** Reads up to a semicolon, and returns the fields that it declares, if any. */
    List<Member> declaration() throws FormatException {
        List<Member> members = new ArrayList<>();
        if (tokens.take("typealias")) {
            FieldClass type = arrays(type());
            tokens.expect(":=");
            scopes.getFirst().put(String.join(" ", words()), type);
        } else if (tokens.take("typedef")) {
            for (Member alias : declarators()) {
                scopes.getFirst().put(alias.key(), alias.type());
            }
        } else if (!tokens.isAt(";")) {
            members = declarators();
        }
        tokens.expect(";");
        return members;
    }

    private List<Member> declarators() throws FormatException {
        List<Member> members = new ArrayList<>();
        FieldClass type;
        tokens.take("const");
        if (tokens.isAtOneOf(KEYWORDS)) {
            type = type();
            // Several types may be declared with no semicolons between them.
            while (tokens.isAtOneOf(KEYWORDS)) {
                type = type();
            }
            if (tokens.isAtWord()) {
                members.add(member(tokens.word(), type));
            }
        } else {
            List<String> words = words();
            String name = words.removeLast();
            // A lone type name gives a member of that name.
            type = named(words.isEmpty() ? name : String.join(" ", words));
            members.add(member(name, type));
        }
        while (tokens.take(",")) {
            members.add(member(tokens.word(), type));
        }
        return members;
    }

    private Member member(String key, FieldClass type) throws FormatException {
        return new Member(Text.of(key.startsWith("_") ? key.substring(1) : key), key, arrays(type));
    }

    /** Such as "unsigned long" or "void *", and any field's name after them. */
    private List<String> words() throws FormatException {
        List<String> words = new ArrayList<>(List.of(tokens.word()));
        while (tokens.isAtWord() || tokens.isAt("*")) {
            words.add(tokens.take("*") ? "*" : tokens.word());
        }
        // Callers need one word at least, if only to say that it names no type.
        words.removeIf("const"::equals);
        return words.isEmpty() ? new ArrayList<>(List.of("const")) : words;
    }

    private FieldClass arrays(FieldClass element) throws FormatException {
        Deque<Length> lengths = new ArrayDeque<>();
        while (tokens.take("[")) {
            Object length = tokens.value();
            if (length instanceof String name && name.startsWith("env.")) {
                length = environment.getOrDefault(name.substring("env.".length()), name);
            }
            lengths.push(length instanceof Long count ? Length.of(count) : FieldPath.parse(length.toString()));
            tokens.expect("]");
        }
        FieldClass type = element;
        for (Length length : lengths) {
            type = characters.contains(type)
                    ? new BytesClass(length, StandardCharsets.UTF_8)
                    : new ArrayClass(type, length, 1);
        }
        return type;
    }

    private FieldClass type() throws FormatException {
        if (!tokens.isAtOneOf(KEYWORDS)) {
            return named(String.join(" ", words()));
        }
        if (++nesting > FieldClass.MAX_DEPTH) {
            throw new FormatException("a type exceeds the limit of " + FieldClass.MAX_DEPTH + " levels");
        }
        FieldClass type = switch (tokens.word()) {
            case "integer" -> integer(block());
            case "floating_point" -> {
                TsdlBlock block = block();
                yield new FloatClass(layout(block, block.number("exp_dig", 0) + block.number("mant_dig", 0)));
            }
            case "struct" -> struct();
            case "variant" -> variant();
            case "enum" -> enumeration();
            default -> string();
        };
        nesting--;
        return type;
    }

    private FieldClass named(String name) throws FormatException {
        for (Map<String, FieldClass> scope : scopes) {
            FieldClass type = scope.get(name);
            if (type != null) {
                return type;
            }
        }
        throw new FormatException("unknown type '" + name + "'");
    }

    private String tag(String keyword) throws FormatException {
        return keyword + " " + (tokens.isAtWord() ? tokens.word() : "");
    }

    private <T extends FieldClass> T defined(String tag, T type) {
        if (!tag.endsWith(" ")) {
            scopes.getFirst().put(tag, type);
        }
        return type;
    }

    private IntegerClass integer(TsdlBlock block) throws FormatException {
        int base = switch (block.text("base", "10")) {
            case "10", "decimal", "dec", "d", "i", "u" -> 10;
            case "16", "hexadecimal", "hex", "x", "X", "p" -> 16;
            case "8", "octal", "oct", "o" -> 8;
            case "2", "binary", "b" -> 2;
            default -> throw block.unknown("base");
        };
        Kind kind = switch (block.text("signed", "0")) {
            case "0", "false", "FALSE" -> Kind.UNSIGNED;
            case "1", "true", "TRUE" -> Kind.SIGNED;
            default -> throw block.unknown("signed");
        };
        BitLayout layout = layout(block, block.number("size", 0));
        String[] map = block.text("map", "").split("\\.", -1);
        boolean isTimestamp = map.length == 3 && map[0].equals("clock") && kind == Kind.UNSIGNED;
        IntegerClass type = new IntegerClass(layout, kind, base, Map.of(), isTimestamp ? Role.TIMESTAMP.bit : 0);
        if (isTimestamp) {
            clockNames.put(type, map[1]);
        }
        if (!block.text("encoding", "none").equals("none")
                && layout.size() == Byte.SIZE
                && layout.alignment() == Byte.SIZE) {
            characters.add(type);
        }
        return type;
    }

    private static BitLayout layout(TsdlBlock block, long size) throws FormatException {
        return BitLayout.fixed(
                size, block.number("align", size % Byte.SIZE == 0 ? Byte.SIZE : 1), block.byteOrder(), false);
    }

    private FieldClass string() throws FormatException {
        if (tokens.isAt("{")) {
            block();
        }
        return new BytesClass(null, StandardCharsets.UTF_8);
    }

    private List<Member> members() throws FormatException {
        List<Member> members = new ArrayList<>();
        for (open(); !closes(); ) {
            members.addAll(declaration());
        }
        return members;
    }

    private FieldClass struct() throws FormatException {
        String tag = tag("struct");
        if (!tokens.isAt("{")) {
            return named(tag);
        }
        List<Member> members = members();
        long alignment = 1;
        if (tokens.take("align")) {
            tokens.expect("(");
            alignment = tokens.number();
            tokens.expect(")");
        }
        return defined(tag, new StructClass(members, alignment));
    }

    private FieldClass variant() throws FormatException {
        String tag = tag("variant");
        FieldPath selector = null;
        if (tokens.take("<")) {
            selector = FieldPath.parse(tokens.dottedName());
            tokens.expect(">");
        }
        if (!tokens.isAt("{")) {
            FieldClass declared = named(tag);
            return selector != null && declared instanceof VariantClass untagged
                    ? new VariantClass(untagged.options, selector, false)
                    : declared;
        }
        List<Option> options = members().stream()
                .map(member -> new Option(member.key(), null, member.type()))
                .toList();
        return defined(tag, new VariantClass(options, selector, false));
    }

    private FieldClass enumeration() throws FormatException {
        String tag = tag("enum");
        if (!tokens.isAt(":") && !tokens.isAt("{")) {
            return named(tag);
        }
        if (!((tokens.take(":") ? type() : named("int")) instanceof IntegerClass container)) {
            throw new FormatException("an enumeration's container is not an integer");
        }
        Map<String, Ranges> labels = new LinkedHashMap<>();
        tokens.expect("{");
        for (long next = 0; !tokens.take("}"); ) {
            String label = tokens.value().toString();
            long lowest = tokens.take("=") ? tokens.number() : next;
            long highest = tokens.take("...") ? tokens.number() : lowest;
            labels.computeIfAbsent(label, _ -> new Ranges()).add(lowest, highest);
            next = highest + 1;
            if (!tokens.isAt("}")) {
                tokens.expect(",");
            }
        }
        return defined(tag, container.withLabels(labels));
    }
}
