package org.dwarfline.cli;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.jspecify.annotations.Nullable;

/**
 * A command's flags, parsed by Commons CLI with two of getopt's rules added. A long flag may be abbreviated, but only
 * after two dashes, so that {@code -se FILE} is a bundle. An optional value must be joined by "=", so that
 * {@code --demangle 1149} leaves the address alone.
 */
final class Flags {
    /** Appended to the name of a flag that was given its optional value. */
    static final String VALUED = "-value";

    private final Options options = new Options();
    private final List<String> names = new ArrayList<>();
    private final Set<String> withOptionalValue = new HashSet<>();

    Flags add(@Nullable String letter, String name) {
        return add(letter, name, false);
    }

    Flags addWithValue(@Nullable String letter, String name) {
        return add(letter, name, true);
    }

    Flags addWithOptionalValue(@Nullable String letter, String name) {
        withOptionalValue.add(name);
        options.addOption(new Option(null, name + VALUED, true, ""));
        return add(letter, name, false);
    }

    private Flags add(@Nullable String letter, String name, boolean hasValue) {
        options.addOption(new Option(letter, name, hasValue, ""));
        names.add(name);
        return this;
    }

    CommandLine parse(String[] args) throws UsageException {
        String[] spelled = args.clone();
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
            throw new UsageException("option '--" + e.getOption().getLongOpt() + "' needs a value");
        } catch (ParseException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }

    /** Of a flag that is given twice, the later value holds. */
    static String value(CommandLine flags, String name, String otherwise) {
        return Objects.requireNonNullElse(value(flags, name), otherwise);
    }

    /** The same; null if it is not given. */
    static @Nullable String value(CommandLine flags, String name) {
        String[] values = flags.getOptionValues(name);
        return values == null ? null : values[values.length - 1];
    }

    /** A flag's value, which must be one of the choices. The first is the default. */
    static String choice(CommandLine flags, String name, String... choices) throws UsageException {
        String value = value(flags, name, choices[0]);
        if (!List.of(choices).contains(value)) {
            throw new UsageException("--" + name + " takes " + String.join(" or ", choices) + ", not '" + value + "'");
        }
        return value;
    }

    private String spellOut(String argument) {
        if (!argument.startsWith("-")) {
            return argument;
        }
        int equals = argument.indexOf('=');
        String value = equals < 0 ? "" : argument.substring(equals);
        boolean isLong = argument.startsWith("--");
        String given = argument.substring(isLong ? 2 : 1, argument.length() - value.length());
        Option option = options.getOption(isLong ? expand(given) : given);
        if (option == null) {
            return argument;
        }
        String name = option.getLongOpt();
        return "--" + name + (equals >= 0 && withOptionalValue.contains(name) ? VALUED : "") + value;
    }

    private String expand(String prefix) {
        List<String> matches = new ArrayList<>();
        for (String name : names) {
            if (name.startsWith(prefix)) {
                matches.add(name);
            }
        }
        return matches.size() == 1 ? matches.get(0) : prefix;
    }
}
