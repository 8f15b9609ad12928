package org.dwarfline.profile;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Shortfall;

/** Symbolized samples, summed by stack. Its writers do not close their streams. Safe for any number of threads. */
public final class Profile {
    /**
     * One entry of a stack.
     *
     * @param module its path as the process knew it, or what stands for one
     * @param frames the function there and the calls inlined into it, innermost first; empty if unknown
     */
    public record Site(String module, List<Frame> frames) {}

    /**
     * The samples of one input that have the same addresses.
     *
     * @param sites innermost first
     */
    public record Stack(List<Site> sites, long samples, long weight) {}

    /**
     * How much is known of the samples.
     *
     * @param named those with a function's name for every frame
     * @param fullyResolved those that also have every line and inlined call, but for code that was built with none
     * @param shortfalls each counts the samples that pass through its module and fall short there
     */
    public record Coverage(long samples, long named, long fullyResolved, List<Shortfall> shortfalls) {}

    private final ResolvedSamples samples;
    private final List<String> notes;

    Profile(ResolvedSamples samples, List<String> notes) {
        this.samples = samples;
        this.notes = notes;
    }

    public static ProfileReader reader(Symbolizer symbolizer) {
        return new ProfileReader(symbolizer);
    }

    public Stream<Stack> stacks() {
        return samples.inputs().stream()
                .flatMap(input -> IntStream.range(0, input.stacks.size()).mapToObj(stack -> stackOf(input, stack)));
    }

    private Stack stackOf(Samples input, int stack) {
        List<Site> sites = IntStream.range(0, input.stacks.depth(stack))
                .mapToObj(index -> samples.locations().get(input.stacks.item(stack, index)))
                .map(location -> new Site(location.moduleName(), location.frames()))
                .toList();
        return new Stack(sites, input.count(stack), input.value(stack, samples.weightType()));
    }

    public Coverage coverage() {
        return CoverageCount.of(samples);
    }

    /** One line for each thing that an input lacks or that was left out, such as lost records and other events. */
    public List<String> notes() {
        return notes;
    }

    /** A line for each stack: its short names, root first and joined by ";", then a space and the weight. */
    public void writeFolded(OutputStream out, boolean withLines) throws IOException {
        new FoldedStacks(samples, withLines).write(out);
    }

    /**
     * A flame graph as one page, which needs no other file.
     *
     * @throws IOException also if the optional library tools.profiler:jfr-converter is absent
     */
    public void writeHtml(OutputStream out, String title, boolean withLines) throws IOException {
        OptionalLibrary.JFR_CONVERTER.require();
        FlameGraphPage.write(
                new FoldedStacks(samples, withLines), title, samples.weight().unit(), out);
    }

    /**
     * A gzipped pprof profile. Whatever a pprof input had is kept.
     *
     * @throws IOException also if the optional library com.google.protobuf:protobuf-java is absent
     */
    public void writePprof(OutputStream out) throws IOException {
        OptionalLibrary.PROTOBUF.require();
        PprofWriter.write(samples, out);
    }

    /**
     * LLVM's text sample profile of one program or library, for clang's {@code -fprofile-sample-use}.
     *
     * @return how many samples it holds: those that were taken on a known line of that binary
     * @throws IOException also if there are none
     */
    public long writeAutoFdo(OutputStream out, Binary binary) throws IOException {
        return AutoFdoWriter.write(samples, binary, out);
    }
}
