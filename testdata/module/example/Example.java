package example;

import java.io.IOException;
import java.nio.file.Path;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Resolution;

/** Prints the outermost function, and its file, for each pair of a file and a decimal address. */
public final class Example {
    public static void main(String[] args) {
        try (Symbolizer symbolizer = Symbolizer.builder().warnings(System.out::println).build()) {
            symbolizer.nativeProblem().ifPresent(problem -> System.out.println("native: " + problem));
            for (int i = 0; i < args.length; i += 2) {
                try {
                    print(symbolizer.open(Path.of(args[i])).resolve(Long.parseLong(args[i + 1])));
                } catch (IOException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }

    private static void print(Resolution resolution) {
        if (resolution.frames().isEmpty()) {
            System.out.println(resolution.miss());
            return;
        }
        Frame frame = resolution.frames().getLast();
        System.out.println(frame.function() + (frame.location() == null ? "" : " " + Path.of(frame.location().file()).getFileName()));
    }
}
