package org.dwarfline.cli;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicBoolean;
import org.dwarfline.Binary;
import org.dwarfline.internal.concurrent.OrderedPipeline;
import org.dwarfline.internal.text.Line;
import org.dwarfline.internal.text.LineReader;

/** Finds the addresses of source lines and of functions. */
final class Find extends Command {
    private static final Flag EXE = Flag.of("-e, --exe=FILE", "the program or library");

    Find() {
        super("find", "finds the addresses of source lines and of functions", """
            -e FILE [OPTIONS] [SOURCE:LINE | NAME]...
            Prints one line for each address. Queries come from the arguments, or else from standard input.

              SOURCE:LINE             where a debugger would stop, in each copy of the line
              NAME                    every piece of a function's code, inlined calls included
            """, EXE, Session.ARCH);
    }

    @Override
    public boolean run(Arguments arguments, Session session) throws IOException, UsageException {
        String file = arguments.value(EXE);
        if (file == null) {
            throw new UsageException("name the binary with -e");
        }
        FollowedFile followed = new FollowedFile(() -> session.open(file, arguments.value(Session.ARCH)));
        byte[] queries = String.join("\n", arguments.operands()).getBytes(StandardCharsets.UTF_8);
        LineReader input = new LineReader(
                arguments.operands().isEmpty() ? session.console().in() : new ByteArrayInputStream(queries),
                Line.MAX_LENGTH,
                null);
        Binary binary = followed.current();
        AtomicBoolean hasFailed = new AtomicBoolean();
        OrderedPipeline.run(() -> new FindQueries(followed, binary, session.console(), input, hasFailed));
        return !hasFailed.get();
    }
}
