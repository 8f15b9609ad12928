package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.Binary;
import org.dwarfline.coredump.CoreDump;
import org.dwarfline.model.Account;
import org.dwarfline.model.Account.Part;
import org.dwarfline.model.Text;

/** Prints a binary's account. */
final class Info extends Command {
    private static final Flag BUILD_ID =
            Flag.of("--build-id=ID", "in place of FILE: the debug file with this build id");

    private static final Flag FORMAT = Flag.of("--format=FORMAT", "text (default), or json for one object");
    private static final Flag CHECK = Flag.of("--check", "exit with 1 if source lines are not available");

    Info() {
        super(
                "info",
                "shows what debug information a file has, and where it was looked for",
                """
            [OPTIONS] FILE
            Shows what a file is, where its debug information comes from, and every place that was tried.
            For a core dump, it lists the modules and what each lacks.
            """,
                BUILD_ID,
                FORMAT,
                CHECK,
                Session.ARCH);
    }

    @Override
    public boolean run(Arguments arguments, Session session) throws IOException, UsageException {
        String id = arguments.value(BUILD_ID);
        if (arguments.operands().size() != (id == null ? 1 : 0)) {
            throw new UsageException("give one file or one build id");
        }
        boolean isJson = arguments.choice(FORMAT, "text", "json").equals("json");
        Console console = session.console();
        String file = id == null ? arguments.operands().getFirst() : "";
        if (id == null && CoreDump.isCore(Path.of(file))) {
            try (CoreDump core = CoreDump.open(session.symbolizer(), Path.of(file))) {
                console.print(isJson ? InfoJson.of(file, core) : CoreInfo.describe(file, core));
                return !arguments.has(CHECK)
                        || check(
                                core.modules().stream().allMatch(module -> module.debugInformation() != null),
                                file,
                                console);
            }
        }
        Account search = id == null ? null : session.symbolizer().accountOfBuildId(id);
        if (search != null && search.format().isEmpty()) {
            console.print(isJson ? InfoJson.of("", search, false) : describe("", search));
            throw new IOException("build id " + id + ": " + search.advice().getFirst());
        }
        Binary binary = id != null ? session.openBuildId(id) : session.open(file, arguments.value(Session.ARCH));
        Account account = search != null ? search : binary.account();
        console.print(
                isJson
                        ? InfoJson.of(binary.toString(), account, binary.hasLines())
                        : describe(binary.toString(), account));
        return !arguments.has(CHECK) || check(binary.hasLines(), binary.toString(), console);
    }

    private static boolean check(boolean hasLines, String file, Console console) {
        if (!hasLines) {
            console.report(file + ": source lines are not available");
        }
        return hasLines;
    }

    private static String describe(String file, Account account) {
        StringBuilder text = new StringBuilder();
        if (!file.isEmpty()) {
            field(text, "file", List.of(file));
            field(text, "format", List.of(account.format()));
            field(text, "architecture", List.of(account.architecture()));
        }
        field(text, "build id", List.of(Objects.requireNonNullElse(account.buildId(), "none")));
        for (Part part : Part.values()) {
            List<String> sources = account.sourcesOf(part);
            boolean isExpected =
                    (account.sourcesOf(Part.INDEX).isEmpty() && (part == Part.SYMBOLS || part == Part.DWARF))
                            || account.attempts().stream().anyMatch(attempt -> attempt.part() == part);
            field(text, label(part), sources.isEmpty() && isExpected ? List.of("not found") : sources);
        }
        field(
                text,
                "refused",
                account.attempts().stream()
                        .filter(attempt -> attempt.refusal() != null)
                        .map(attempt -> attempt.place() + ": " + attempt.refusal())
                        .toList());
        field(text, "advice", account.advice().stream().map(Info::withFlags).toList());
        return text.toString();
    }

    /** The library's advice names no flags. */
    static String withFlags(String advice) {
        return advice.replace("a debug directory", "a --debug-dir");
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
    static void field(StringBuilder text, String label, List<String> values) {
        for (String value : values) {
            text.append(StringUtils.rightPad(label + ":", 15) + Text.of(value) + "\n");
        }
    }
}
