package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import org.dwarfline.Binary;
import org.dwarfline.model.SavedIndex;
import org.dwarfline.model.Text;

/** Saves indexes. */
final class Index extends Command {
    private static final Flag OUTPUT =
            Flag.of("-o, --output=OUT", "write the one file's index here; '-e OUT' then works like the binary");
    private static final Flag STORE =
            Flag.of("--store=DIR", "write into a build-id tree, which '--debug-dir DIR' then finds");

    Index() {
        super("index", "saves a file's frames, so that its DWARF is read only once", """
            (-o OUT | --store DIR) [OPTIONS] FILE...
            Saves each file's answers, so that later look-ups need neither its DWARF nor the file. Prints what it wrote.
            """, OUTPUT, STORE, Session.ARCH);
    }

    /** A file that fails does not stop the others. */
    @Override
    public boolean run(Arguments arguments, Session session) throws IOException, UsageException {
        Console console = session.console();
        int count = arguments.operands().size();
        if (arguments.has(OUTPUT) == arguments.has(STORE) || count == 0 || (count > 1 && arguments.has(OUTPUT))) {
            throw new UsageException("give -o OUT and one file, or --store DIR and any number");
        }
        boolean succeeded = true;
        for (String file : arguments.operands()) {
            SavedIndex saved;
            try (Binary binary = session.open(file, arguments.value(Session.ARCH))) {
                saved = save(binary, arguments, new Progress(console));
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

    private static SavedIndex save(Binary binary, Arguments arguments, Progress progress) throws IOException {
        DoubleConsumer listener =
                done -> progress.show("indexing " + binary + ": " + (int) (100 * done) + "%", done >= 1);
        try {
            return arguments.has(OUTPUT)
                    ? binary.saveIndex(Path.of(arguments.value(OUTPUT, "")), listener)
                    : binary.storeIndex(Path.of(arguments.value(STORE, "")), listener);
        } finally {
            progress.end();
        }
    }
}
