package org.dwarfline.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * A command's arguments, parsed by Commons CLI with two of getopt's rules added. A long flag may be abbreviated, but
 * only after two dashes, so that {@code -se FILE} is a bundle. An optional value must be joined by "=", so that
 * {@code --demangle 1149} leaves the address alone.
 */
public final class Arguments {
    /** One use of a flag. Its value is null if it was given none. */
    public record Given(Flag flag, @Nullable String value) {}

    /** Appended to the name of a flag that is given its optional value. */
    private static final String VALUED = "-value";

    private final Map<String, Flag> byName = new HashMap<>();
    private final List<Given> given = new ArrayList<>();
    private final List<String> operands;

    Arguments(List<Flag> flags, List<String> words) throws UsageException {
        Options options = new Options();
        for (Flag flag : flags) {
            for (String name : flag.names) {
                byName.put(name, flag);
                boolean isLetter = name.length() == 1;
                options.addOption(new Option(isLetter ? name : null, isLetter ? null : name, flag.needsValue, ""));
            }
            if (flag.mayHaveValue) {
                options.addOption(new Option(null, flag.names.getLast() + VALUED, true, ""));
            }
        }
        CommandLine parsed = parse(options, words);
        for (Option option : parsed.getOptions()) {
            given.add(new Given(flagOf(option).meaning, option.getValue()));
        }
        operands = parsed.getArgList();
    }

    private Flag flagOf(Option option) {
        return Objects.requireNonNull(byName.get(Strings.CS.removeEnd(option.getKey(), VALUED)));
    }

    private CommandLine parse(Options options, List<String> words) throws UsageException {
        String[] spelled = words.toArray(new String[0]);
        for (int i = 0; i < spelled.length && !spelled[i].equals("--"); i++) {
            spelled[i] = spellOut(spelled[i]);
        }
        try {
            return DefaultParser.builder()
                    .setAllowPartialMatching(false)
                    .setStripLeadingAndTrailingQuotes(false)
                    .get()
                    .parse(options, spelled);
        } catch (UnrecognizedOptionException e) {
            throw new UsageException("unknown option '" + e.getOption() + "'");
        } catch (MissingArgumentException e) {
            throw new UsageException("option '" + flagOf(e.getOption()) + "' needs a value");
        } catch (ParseException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }

    private String spellOut(String word) {
        String name = StringUtils.substringBefore(word, '=');
        String value = word.substring(name.length());
        Flag flag = name.startsWith("--")
                ? abbreviated(name.substring(2))
                : name.startsWith("-") ? byName.get(name.substring(1)) : null;
        return flag == null
                ? word
                : "--" + flag.names.getLast() + (flag.mayHaveValue && !value.isEmpty() ? VALUED : "") + value;
    }

    private @Nullable Flag abbreviated(String prefix) {
        Set<Flag> matches = new HashSet<>();
        for (Map.Entry<String, Flag> named : byName.entrySet()) {
            if (named.getKey().startsWith(prefix) && named.getKey().length() > 1) {
                matches.add(named.getValue());
            }
        }
        return matches.size() == 1 ? matches.iterator().next() : byName.get(prefix);
    }

    /** The arguments that are not flags. */
    public List<String> operands() {
        return operands;
    }

    /** The operands, or standard input if there are none. */
    public List<String> inputs() {
        return operands.isEmpty() ? List.of(Console.STANDARD_STREAM) : operands;
    }

    /** The last use of any of these flags, since of two that disagree the later holds; null if there is none. */
    public @Nullable Given last(Flag... flags) {
        for (Given each : given.reversed()) {
            if (ArrayUtils.contains(flags, each.flag())) {
                return each;
            }
        }
        return null;
    }

    public boolean has(Flag flag) {
        return last(flag) != null;
    }

    /** The values of a flag that may be repeated. */
    public List<String> values(Flag flag) {
        List<String> values = new ArrayList<>();
        for (Given each : given) {
            if (each.flag().equals(flag) && each.value() != null) {
                values.add(each.value());
            }
        }
        return values;
    }

    /** Null if the flag is not given, or is last given with no value. */
    public @Nullable String value(Flag flag) {
        return last(flag) instanceof Given last ? last.value() : null;
    }

    public String value(Flag flag, String otherwise) {
        return Objects.requireNonNullElse(value(flag), otherwise);
    }

    /** A flag's value, which must be one of the choices, in either case. The first is the default. */
    public String choice(Flag flag, String... choices) throws UsageException {
        String value = value(flag, choices[0]);
        for (String choice : choices) {
            if (choice.equalsIgnoreCase(value)) {
                return choice;
            }
        }
        throw new UsageException(flag + " takes " + String.join(" or ", choices) + ", not '" + value + "'");
    }
}
