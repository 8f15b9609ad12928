package org.dwarfline.cli.dropin;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.dwarfline.Symbolizer;
import org.dwarfline.cli.Arguments;
import org.dwarfline.cli.Command;
import org.dwarfline.cli.Main;
import org.dwarfline.cli.Session;
import org.dwarfline.cli.UsageException;

/** Stands in for llvm-symbolizer. */
public final class LlvmSymbolizer extends Command {
    public LlvmSymbolizer() {
        super("llvm-symbolizer", "takes llvm-symbolizer's flags, and gives its output", """
            [OPTIONS] [REQUEST...]
            Answers requests, from the arguments or else from standard input.
            A request is [CODE|DATA] [FILE] ADDRESS, with no FILE if --obj is given. An address without 0x is decimal.
            FILE may be written FILE:PATH or BUILDID:ID. Flags are also read from LLVM_SYMBOLIZER_OPTS, and from @FILE.
            """, LlvmOptions.FLAGS);
    }

    @Override
    public List<String> expand(List<String> words, Map<String, String> environment) throws IOException {
        return LlvmWords.expand(words, environment);
    }

    @Override
    public void configure(Arguments arguments, Symbolizer.Builder symbolizer) {
        LlvmOptions.configure(arguments, symbolizer);
    }

    @Override
    public boolean run(Arguments arguments, Session session) throws IOException, UsageException {
        new LlvmProtocol(new LlvmOptions(arguments), session).run(arguments.operands());
        return true;
    }

    @Override
    public int misuseStatus() {
        return Main.FAILED;
    }
}
