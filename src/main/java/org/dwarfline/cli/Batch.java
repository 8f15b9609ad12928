package org.dwarfline.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.cli.CommandLine;
import org.dwarfline.batch.Counts;
import org.dwarfline.batch.Job;
import org.dwarfline.bytes.WholeFile;

/** Runs a symbolization job. */
final class Batch {
    private static final String HELP = """
            Usage: dwarfline batch [OPTIONS] [IN]
            Reads JSON Lines, plain or gzipped, from IN or standard input. A record has "module" or "build_id", and
            "address" or "addresses". Each is written back, in order, with its "frames" and "miss", or its "results".

              -o, --output=FILE       write here, gzipped if it ends in .gz; it appears only when it is complete
            """;

    private Batch() {}

    /** Returns whether all records and modules were sound. */
    static boolean run(String[] args, Console console) throws IOException, UsageException {
        CommandLine flags = Session.flags().addWithValue("o", "output").parse(args);
        if (Session.showsNotice(flags, HELP, console)) {
            return true;
        }
        if (flags.getArgList().size() > 1) {
            throw new UsageException("give at most one input");
        }
        Session session = new Session(flags, console);
        String output = Flags.value(flags, "output", Console.STANDARD_STREAM);
        if (output.endsWith("/")) {
            throw new UsageException("-o takes a file, and " + output + " is a folder");
        }
        Progress progress = new Progress(console);
        Counts counts = new Counts();
        try (InputStream in = console.open(
                flags.getArgList().isEmpty()
                        ? Console.STANDARD_STREAM
                        : flags.getArgList().get(0))) {
            WholeFile.Content job = out -> Job.run(session.symbolizer(), in, out, counts, listener(console, progress));
            if (output.equals(Console.STANDARD_STREAM)) {
                job.writeTo(console.out());
            } else {
                WholeFile.write(Path.of(output), output.endsWith(".gz") ? gzipped(job) : job);
            }
        } finally {
            progress.end();
        }
        session.noteIfPureJava();
        console.report(counts + "; binaries took up to "
                + ((session.symbolizer().memoryUse().peak() + (1 << 20) - 1) >> 20) + " MiB");
        return counts.isClean();
    }

    private static WholeFile.Content gzipped(WholeFile.Content content) {
        return out -> {
            GZIPOutputStream packed = new GZIPOutputStream(out, 1 << 16);
            content.writeTo(packed);
            packed.finish();
        };
    }

    private static Job.Listener listener(Console console, Progress progress) {
        return new Job.Listener() {
            @Override
            public void progress(Counts counts) {
                progress.show(counts.toString(), false);
            }

            @Override
            public void problem(String message) {
                progress.end();
                console.report(message);
            }
        };
    }
}
