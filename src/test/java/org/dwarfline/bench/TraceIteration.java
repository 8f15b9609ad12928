package org.dwarfline.bench;

import java.io.IOException;
import java.nio.file.Path;
import org.dwarfline.Symbolizer;
import org.dwarfline.trace.TraceReader;
import org.dwarfline.trace.TracedEvent;

/** A program that takes each event's name, a field and its line from the library. */
public final class TraceIteration {
    private TraceIteration() {}

    public static void main(String[] arguments) throws IOException {
        long sum = 0;
        try (Symbolizer symbolizer = Symbolizer.create()) {
            for (TracedEvent event : TraceReader.open(symbolizer, Path.of(arguments[0]))) {
                sum += event.name().length()
                        + event.context().integer("ip")
                        + event.debugInfo().src().length();
            }
        }
        System.out.println(sum);
    }
}
