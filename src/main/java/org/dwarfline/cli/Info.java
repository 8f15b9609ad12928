package org.dwarfline.cli;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.commons.cli.CommandLine;
import org.dwarfline.Binary;
import org.dwarfline.model.Account;
import org.dwarfline.model.Account.Attempt;
import org.dwarfline.model.Account.Part;
import org.dwarfline.model.Text;

/** Prints a binary's account. */
final class Info {
    private static final String HELP = """
            Usage: dwarfline info [OPTIONS] FILE
            Shows what a file is, where its debug information comes from, and every place that was tried.

              --build-id=ID           in place of FILE: the debug file with this build id
              --arch=NAME             the architecture to take from a universal Mach-O file
            """;

    private final StringBuilder text = new StringBuilder();

    private Info() {}

    static void run(String[] args, Console console) throws IOException, UsageException {
        CommandLine flags = Session.flags()
                .addWithValue(null, "build-id")
                .addWithValue(null, "arch")
                .parse(args);
        if (Session.showsNotice(flags, HELP, console)) {
            return;
        }
        String id = Flags.value(flags, "build-id");
        if (flags.getArgList().size() != (id == null ? 1 : 0)) {
            throw new UsageException("give one file or one build id");
        }
        Session session = new Session(flags, console);
        Binary binary = id != null
                ? session.openBuildId(id)
                : session.open(flags.getArgList().get(0), Flags.value(flags, "arch"));
        console.print(new Info().describe(binary.toString(), binary.account()));
    }

    private String describe(String file, Account account) {
        field("file", List.of(file));
        field("format", List.of(account.format()));
        field("architecture", List.of(account.architecture()));
        field("build id", List.of(Objects.requireNonNullElse(account.buildId(), "none")));
        for (Part part : Part.values()) {
            List<String> sources = account.sourcesOf(part);
            boolean isExpected =
                    (account.sourcesOf(Part.INDEX).isEmpty() && (part == Part.SYMBOLS || part == Part.DWARF))
                            || account.attempts().stream().anyMatch(attempt -> attempt.part() == part);
            field(label(part), sources.isEmpty() && isExpected ? List.of("not found") : sources);
        }
        field(
                "refused",
                account.attempts().stream()
                        .filter(attempt -> attempt.refusal() != null)
                        .map(Info::refusal)
                        .toList());
        field("advice", account.advice());
        return text.toString();
    }

    private static String refusal(Attempt attempt) {
        return attempt.place() + ": " + attempt.refusal();
    }

    private static String label(Part part) {
        return switch (part) {
            case INDEX -> "index";
            case SYMBOLS -> "symbols";
            case DWARF -> "DWARF";
            case SHARED_DWARF -> "dwz file";
            case SPLIT_DWARF -> "split DWARF";
        };
    }

    /** Each line repeats the label, so that grep finds it whole. */
    private void field(String label, List<String> values) {
        for (String value : values) {
            text.append(label)
                    .append(':')
                    .append(" ".repeat(14 - label.length()))
                    .append(Text.of(value))
                    .append('\n');
        }
    }
}
