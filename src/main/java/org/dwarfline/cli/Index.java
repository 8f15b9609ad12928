package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.dwarfline.Binary;

/** Saves indexes. */
final class Index extends Command {
    private static final Flag OUTPUT =
            Flag.of("-o, --output=OUT", "write the one file's index here; '-e OUT' then works like the binary");
    private static final Flag STORE =
            Flag.of("--store=DIR", "write into a build-id tree, which '--debug-dir DIR' then finds");

    Index() {
        super("index", "saves a file's frames, so that its DWARF is read only once", """
            (-o OUT | --store DIR) [OPTIONS] FILE...
            Saves each file's frames, so that later look-ups need neither its DWARF nor the file. Prints each index's path.
            With --store, a FILE may be a folder, and builds that the store has are skipped.
            """, OUTPUT, STORE, Session.ARCH);
    }

    @Override
    public boolean run(Arguments arguments, Session session) throws IOException, UsageException {

        int count = arguments.operands().size();
        if (arguments.has(OUTPUT) == arguments.has(STORE) || count == 0 || (count > 1 && arguments.has(OUTPUT))) {
            throw new UsageException("give -o OUT and one file, or --store DIR and any number");
        }
        IndexRun run = new IndexRun(session, arguments.value(Session.ARCH));
        if (arguments.value(STORE) instanceof String store) {
            return run.store(arguments.operands().stream().map(Path::of).toList(), Path.of(store));
        }
        Path output = Path.of(arguments.value(OUTPUT, ""));
        Binary binary = session.open(arguments.operands().getFirst(), arguments.value(Session.ARCH));
        run.save(binary, progress -> binary.saveIndex(output, progress));
        return true;
    }
}
