package org.dwarfline.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.lang3.function.FailableConsumer;
import org.dwarfline.internal.batch.Counts;
import org.dwarfline.internal.batch.Job;
import org.dwarfline.internal.io.WholeFile;
import org.dwarfline.model.Shortfall;

/** Runs a symbolization job. */
final class Batch extends Command {
    private static final Flag OUTPUT =
            Flag.of("-o, --output=FILE", "write here, gzipped if it ends in .gz; it appears only when it is complete");

    private static final Flag RADIX =
            Flag.of("--radix=RADIX", "10 or 16: how to read an address in a string that has no 0x");
    private static final Flag ALLOW_MISSING =
            Flag.of("--allow-missing", "exit with 0 even if a module or its debug information is not found");

    Batch() {
        super("batch", "adds frames to records in JSON Lines", """
                [OPTIONS] [IN]
                Reads JSON Lines, plain or compressed, from IN or standard input. A record has "module" or "build_id", and
                "address", "addresses" or "file_offset". It may have "load_address" and "return_address" too.
                Each is written back, in order, with its "frames" and "miss", or its "results".
                """, OUTPUT, RADIX, ALLOW_MISSING);
    }

    @Override
    public boolean run(Arguments arguments, Session session) throws IOException, UsageException {
        Console console = session.console();
        if (arguments.operands().size() > 1) {
            throw new UsageException("give at most one input");
        }
        String output = arguments.value(OUTPUT, Console.STANDARD_STREAM);
        if (output.endsWith("/")) {
            throw new UsageException("-o takes a file, and " + output + " is a folder");
        }
        int radix = arguments.has(RADIX) ? Integer.parseInt(arguments.choice(RADIX, "10", "16")) : 0;
        Progress progress = new Progress(console);
        Counts counts;
        try (InputStream in = console.open(arguments.inputs().getFirst())) {
            Job job = new Job(session.symbolizer(), in, radix, progress::interrupt);
            counts = job.counts;
            FailableConsumer<OutputStream, IOException> writer =
                    out -> job.run(out, sofar -> progress.show(sofar.toString(), false));
            if (output.equals(Console.STANDARD_STREAM)) {
                writer.accept(console.out());
            } else {
                WholeFile.write(Path.of(output), output.endsWith(".gz") ? gzipped(writer) : writer);
            }
        } finally {
            progress.end();
        }
        session.noteIfPureJava();
        for (Shortfall each : counts.shortfalls()) {
            console.report(each.module() + ": " + each.count() + (each.count() == 1 ? " address" : " addresses")
                    + " fell short: " + each.miss());
        }
        console.report(counts + "; binaries took up to "
                + ((session.symbolizer().memoryUse().peak() + (1 << 20) - 1) >> 20) + " MiB");
        return !counts.hasBadRecords() && (!counts.hasMissingModules() || arguments.has(ALLOW_MISSING));
    }

    private static FailableConsumer<OutputStream, IOException> gzipped(
            FailableConsumer<OutputStream, IOException> content) {
        return out -> {
            GZIPOutputStream packed = new GZIPOutputStream(out, 1 << 16);
            content.accept(packed);
            packed.finish();
        };
    }
}
