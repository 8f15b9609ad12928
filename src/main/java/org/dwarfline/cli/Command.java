package org.dwarfline.cli;

import java.io.IOException;
import java.util.List;
import org.dwarfline.Symbolizer;

/** One command: flags in, a library call, text out. {@link Main} lists them all. */
public interface Command {
    /**
     * What its help says.
     *
     * @param summary its line in the list of commands
     * @param operands what follows its name in the usage line
     * @param flags its own; those of {@link Session} are added
     */
    record Usage(String name, String summary, String operands, String description, List<Flag> flags) {}

    Usage usage();

    /** Returns false if it went on past a failure, which it has reported. */
    boolean run(Arguments arguments, Session session) throws IOException, UsageException;

    /** Applies those of its own flags that set the symbolizer up. */
    default void configure(Arguments arguments, Symbolizer.Builder symbolizer) {}

    /** The exit status for arguments that make no sense. */
    default int misuseStatus() {
        return Main.MISUSED;
    }
}
