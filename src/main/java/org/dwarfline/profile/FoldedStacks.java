package org.dwarfline.profile;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;

/** Stacks of names, root first, in which those that read the same are summed. */
final class FoldedStacks {
    static final String INLINED = "_[i]";

    private static final int FLUSH_SIZE = 1 << 16;

    /** Its items are indexes of {@link #labels}, and its one sum is the weight. */
    final StackTable stacks = new StackTable(1);

    final List<String> labels = new ArrayList<>();
    /** Which labels are of the kernel's code. */
    final BitSet inKernel = new BitSet();

    private final Map<String, Integer> numbers = new HashMap<>();
    private final boolean withLines;

    FoldedStacks(ResolvedSamples samples, boolean withLines) {
        this.withLines = withLines;
        int[][] labelsOf = new int[samples.locations().size()][];
        Arrays.setAll(labelsOf, location -> labelsOf(samples.locations().get(location)));
        IntList folded = new IntList();
        for (Samples input : samples.inputs()) {
            for (int stack = 0; stack < input.stacks.size(); stack++) {
                fold(input.stacks, stack, labelsOf, folded);
                stacks.add(stacks.numberOf(folded), 0, input.value(stack, samples.weightType()));
            }
        }
    }

    private static void fold(StackTable source, int stack, int[][] labelsOf, IntList folded) {
        folded.truncate(0);
        for (int i = source.depth(stack) - 1; i >= 0; i--) {
            for (int label : labelsOf[source.item(stack, i)]) {
                folded.add(label);
            }
        }
    }

    /** Outermost first. */
    private int[] labelsOf(Location location) {
        List<Frame> frames = location.frames().reversed();
        int[] found = new int[Math.max(1, frames.size())];
        for (int i = 0; i < found.length; i++) {
            String label = frames.isEmpty() ? moduleLabel(location) : label(frames.get(i), location);
            // A semicolon would end the frame. Rust's array types and Java's signatures have them.
            found[i] = numbers.computeIfAbsent(label.replace(';', ':'), added -> {
                labels.add(added);
                return labels.size() - 1;
            });
            if (location.mapping != null && location.address.value() < 0) {
                inKernel.set(found[i]);
            }
        }
        return found;
    }

    private String label(Frame frame, Location location) {
        String name = frame.shortName();
        String label = name == null || name.isEmpty() ? moduleLabel(location) : name;
        SourceLocation place = frame.location();
        if (withLines && place != null && place.line() != 0) {
            label += " (" + (place.path().length() == 0 ? "line " : place.file() + ":") + place.line() + ")";
        }
        return frame.inlined() ? label + INLINED : label;
    }

    private static String moduleLabel(Location location) {
        String name = Text.of(FileNames.baseName(location.moduleName())).toString();
        return name.startsWith("[") ? name : "[" + name + "]";
    }

    /** In the order of their labels, so that equal profiles give equal files. */
    void write(OutputStream out) throws IOException {
        byte[][] texts = labels.stream()
                .map(label -> label.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        Integer[] order = new Integer[stacks.size()];
        Arrays.setAll(order, stack -> stack);
        Arrays.sort(order, (one, other) -> compare(one, other, texts));
        Output text = new Output();
        for (int stack : order) {
            if (stacks.sum(stack, 0) != 0) {
                appendLine(stack, texts, text);
            }
            if (text.size() >= FLUSH_SIZE) {
                text.drainTo(out);
            }
        }
        text.drainTo(out);
    }

    private void appendLine(int stack, byte[][] texts, Output text) {
        for (int i = 0, depth = stacks.depth(stack); i < depth; i++) {
            byte[] label = texts[stacks.item(stack, i)];
            text.write(label, 0, label.length);
            text.write(i + 1 < depth ? ';' : ' ');
        }
        text.signedDecimal(stacks.sum(stack, 0));
        text.write('\n');
    }

    private int compare(int one, int other, byte[][] texts) {
        int at = stacks.firstDifference(one, other);
        return at == Math.min(stacks.depth(one), stacks.depth(other))
                ? stacks.depth(one) - stacks.depth(other)
                : Arrays.compareUnsigned(texts[stacks.item(one, at)], texts[stacks.item(other, at)]);
    }
}
