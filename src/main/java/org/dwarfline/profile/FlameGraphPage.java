package org.dwarfline.profile;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import one.convert.Arguments;
import one.convert.CallStack;
import one.convert.FlameGraph;
import one.convert.Frame;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.dwarfline.model.Text;

/** Draws a flame graph with async-profiler's converter. */
final class FlameGraphPage {
    /** The page's canvas has room for this many rows, and the converter recurses once for each. */
    private static final int MAX_DEPTH = 2000;

    private FlameGraphPage() {}

    static void write(FoldedStacks folded, String title, String unit, OutputStream out) throws IOException {
        Arguments settings = new Arguments();
        settings.title = Text.of(title).toString().replace("&", "&amp;").replace("<", "&lt;");
        FlameGraph graph = new FlameGraph(settings);
        for (int stack = 0; stack < folded.stacks.size(); stack++) {
            long weight = folded.stacks.sum(stack, 0);
            if (weight < 0) {
                throw new IOException("a flame graph cannot show the negative weights that this profile has");
            }
            if (weight > 0) {
                graph.addSample(callStack(folded, stack), weight);
            }
        }
        ByteArrayOutputStream page = new ByteArrayOutputStream();
        graph.dump(page);
        StringBuilder safe = new StringBuilder();
        page.toString(StandardCharsets.UTF_8)
                .lines()
                .forEach(line -> safe.append(corrected(line, unit)).append('\n'));
        out.write(safe.toString().getBytes(StandardCharsets.UTF_8));
    }

    private static CallStack callStack(FoldedStacks folded, int stack) {
        CallStack calls = new CallStack();
        for (int i = 0; i < Math.min(MAX_DEPTH, folded.stacks.depth(stack)); i++) {
            int number = folded.stacks.item(stack, i);
            String label = folded.labels.get(number);
            String name = Strings.CS.removeEnd(label, FoldedStacks.INLINED);
            calls.push(
                    name,
                    name.length() < label.length()
                            ? Frame.TYPE_INLINED
                            : folded.inKernel.get(number)
                                    ? Frame.TYPE_KERNEL
                                    : name.contains("::") ? Frame.TYPE_CPP : Frame.TYPE_NATIVE);
        }
        if (folded.stacks.depth(stack) > MAX_DEPTH) {
            calls.push("[deeper frames]", Frame.TYPE_NATIVE);
        }
        return calls;
    }

    /**
     * The converter writes each name as a string on a line of its own, but does not escape a less-than sign, with which a name could
     * end the script. It also calls every weight samples.
     */
    private static String corrected(String line, String unit) {
        if (line.startsWith("'")) {
            return line.replace("<", "\\x3c");
        }
        return line.contains("' samples'")
                        && !line.startsWith("<")
                        && !unit.equals("count")
                        && StringUtils.isAlpha(unit)
                ? line.replace("' samples'", "' " + unit + "'").replace("'1 sample'", "'1'")
                : line;
    }
}
