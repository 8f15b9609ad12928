package org.dwarfline.cli;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ArrayUtils;
import org.dwarfline.Symbolizer;

/** One command: flags in, a library call, text out. {@link Main} lists them all. */
public abstract class Command {
    final String name;
    final String summary;
    final List<Flag> flags;
    private final String usage;

    /**
     * Takes what its help says.
     *
     * @param summary its line in the list of commands
     * @param usage what follows its name in the usage line, and the description below that
     * @param flags its own; those of {@link Session} are added
     */
    protected Command(String name, String summary, String usage, Flag... flags) {
        this.name = name;
        this.summary = summary;
        this.usage = usage;
        this.flags = List.of(ArrayUtils.addAll(flags, Session.FLAGS));
    }

    /** Returns false if it went on past a failure, which it has reported. */
    public abstract boolean run(Arguments arguments, Session session) throws IOException, UsageException;

    /** Its arguments, with those that it takes from elsewhere. */
    public List<String> expand(List<String> words, Map<String, String> environment) throws IOException {
        return words;
    }

    /** Applies those of its own flags that set the symbolizer up. */
    public void configure(Arguments arguments, Symbolizer.Builder symbolizer) {}

    /** The exit status for arguments that make no sense. */
    public int misuseStatus() {
        return Main.MISUSED;
    }

    String help() {
        return "Usage: dwarfline " + name + " " + usage + "\n"
                + flags.stream().map(Flag::helpLines).collect(Collectors.joining());
    }
}
