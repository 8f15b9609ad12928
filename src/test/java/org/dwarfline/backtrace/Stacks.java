package org.dwarfline.backtrace;

import static org.dwarfline.testing.Marks.at;
import static org.dwarfline.testing.Marks.framesIn;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;

/** Programs that print their stacks, and the frames that their sources say those have. */
final class Stacks {
    static final List<String> FAULT = List.of(
            "store " + at("trace.c", "fault"), "relay " + at("trace.c", "relay"), "main " + at("trace.c", "main"));
    static final List<String> PRINTED = List.of(
            "leaf(int*) " + at("printers.cc", "leaf"),
            "middle(int*) " + at("printers.cc", "middle"),
            "main " + at("printers.cc", "main"));

    private Stacks() {}

    static Fixture tracer(String flags) {
        return Fixture.compile("gcc -g -O2 -fcf-protection=none " + flags + " testdata/crash/trace.c");
    }

    static Fixture printer(String flags) {
        return Fixture.compile("g++ -g -O1 testdata/crash/printers.cc " + flags);
    }

    /** A copy with the same name and no symbols, so that a printer has only addresses to give. */
    static Path stripped(Path program, Path folder) {
        Path copy = folder.resolve(program.getFileName());
        Tools.run("strip -o", copy, program);
        return copy;
    }

    /** All that it writes, however it ends. */
    static String output(String command, Object... arguments) {
        Tools.Result result = Tools.attempt(Map.of("DEBUGINFOD_URLS", ""), "", Tools.words(command, arguments));
        return result.out() + result.err();
    }

    static List<String> frames(String text, Object... flags) {
        return framesIn(Commands.run(text, "symbolize", flags).out());
    }
}
