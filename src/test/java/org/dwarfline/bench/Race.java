package org.dwarfline.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.dwarfline.testing.Tools;

/**
 * Two commands run in turns on one input, as whole processes, so that a change in the machine's pace hits both. Each goes
 * first in half of the rounds, since the run that follows a large process pays more for its fresh memory.
 */
record Race(List<Run> ours, List<Run> theirs) {
    static final int LIMIT_SECONDS = 10;

    /** For a peer that a target is set against, and that must therefore finish. */
    static final int PATIENT_SECONDS = 300;

    private static final int TIMED_OUT = 124;

    record Run(double seconds, double peakMegabytes) {}

    /** Empty if the peer passes the time limit. An odd number of rounds, other than one, gains a round. */
    static Optional<Race> run(List<String> ours, List<String> theirs, Path input, int rounds) throws IOException {
        return run(ours, input, theirs, input, rounds, LIMIT_SECONDS);
    }

    static Race toTheEnd(List<String> ours, Path ourInput, List<String> theirs, Path theirInput, int rounds)
            throws IOException {
        return run(ours, ourInput, theirs, theirInput, rounds, PATIENT_SECONDS).orElseThrow();
    }

    static Optional<Race> run(
            List<String> ours, Path input, List<String> theirs, Path theirInput, int rounds, int limit)
            throws IOException {
        Race race = new Race(new ArrayList<>(), new ArrayList<>());
        int evenRounds = rounds == 1 ? 1 : rounds + rounds % 2;
        for (int round = 0; round < evenRounds; round++) {
            if (round % 2 == 1) {
                race.ours.add(time(ours, input, PATIENT_SECONDS).orElseThrow());
            }
            Optional<Run> peer = time(theirs, theirInput, limit);
            if (peer.isEmpty()) {
                return Optional.empty();
            }
            race.theirs.add(peer.get());
            if (round % 2 == 0) {
                race.ours.add(time(ours, input, PATIENT_SECONDS).orElseThrow());
            }
        }
        return Optional.of(race);
    }

    private static Optional<Run> time(List<String> command, Path input, int limit) throws IOException {
        Path peak = Path.of("target/peak-memory");
        List<String> measured = new ArrayList<>(Tools.words("timeout " + limit + " /usr/bin/time -f %M -o", peak));
        measured.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(measured)
                .redirectInput(input.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().remove("DEBUGINFOD_URLS");
        long start = System.nanoTime();
        int status = builder.start().onExit().join().exitValue();
        double seconds = (System.nanoTime() - start) / 1e9;
        if (status == TIMED_OUT) {
            return Optional.empty();
        }
        // elfutils exits with 1 when it does not know the last address.
        if (status > 1 || (status == 1 && !command.get(0).equals("eu-addr2line"))) {
            throw new IOException(command + " exited with " + status);
        }
        List<String> lines = Files.readAllLines(peak);
        return Optional.of(new Run(seconds, Long.parseLong(lines.get(lines.size() - 1)) / 1024.0));
    }

    double ourSeconds() {
        return median(ours, Run::seconds);
    }

    /** The median of their time over ours. */
    double speedUp() {
        return median(
                IntStream.range(0, ours.size()).boxed().toList(),
                i -> theirs.get(i).seconds() / ours.get(i).seconds());
    }

    static <T> double median(List<T> items, ToDoubleFunction<T> measure) {
        double[] sorted = items.stream().mapToDouble(measure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
