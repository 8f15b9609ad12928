package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import org.apache.commons.cli.CommandLine;
import org.dwarfline.Binary;
import org.dwarfline.model.SavedIndex;
import org.dwarfline.model.Text;

/** Saves indexes. */
final class Index {
    private static final String HELP = """
            Usage: dwarfline index (-o OUT | --store DIR) [OPTIONS] FILE...
            Saves each file's answers, so that later look-ups need neither its DWARF nor the file. Prints what it wrote.

              -o, --output=OUT        write the one file's index here; '-e OUT' then works like the binary
              --store=DIR             write into a build-id tree, which '--debug-dir DIR' then finds
              --arch=NAME             the architecture to take from a universal Mach-O file
            """;

    private Index() {}

    /** A file that fails does not stop the others. Returns whether all succeeded. */
    static boolean run(String[] args, Console console) throws IOException, UsageException {
        CommandLine flags = Session.flags()
                .addWithValue("o", "output")
                .addWithValue(null, "store")
                .addWithValue(null, "arch")
                .parse(args);
        if (Session.showsNotice(flags, HELP, console)) {
            return true;
        }
        int count = flags.getArgList().size();
        if (flags.hasOption("output") == flags.hasOption("store")
                || count == 0
                || (count > 1 && flags.hasOption("output"))) {
            throw new UsageException("give -o OUT and one file, or --store DIR and any number");
        }
        Session session = new Session(flags, console);
        boolean succeeded = true;
        for (String file : flags.getArgList()) {
            SavedIndex saved;
            try (Binary binary = session.open(file, Flags.value(flags, "arch"))) {
                saved = save(binary, flags, new Progress(console));
            } catch (IOException e) {
                console.report(String.valueOf(e.getMessage()));
                succeeded = false;
                continue;
            }
            if (saved.lack() != null) {
                console.report(file + ": the index is partial: " + saved.lack());
            }
            console.print(Text.of(saved.path().toString()) + "\n");
        }
        return succeeded;
    }

    private static SavedIndex save(Binary binary, CommandLine flags, Progress progress) throws IOException {
        DoubleConsumer listener =
                done -> progress.show("indexing " + binary + ": " + (int) (100 * done) + "%", done >= 1);
        try {
            return flags.hasOption("output")
                    ? binary.saveIndex(Path.of(Flags.value(flags, "output", "")), listener)
                    : binary.storeIndex(Path.of(Flags.value(flags, "store", "")), listener);
        } finally {
            progress.end();
        }
    }
}
