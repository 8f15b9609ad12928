package org.dwarfline.cli.dropin;

import java.io.IOException;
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
            """, LlvmOptions.FLAGS);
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
