package org.dwarfline.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.Resolution;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Look-ups a second in process, with every table built. scripts/bench runs it. */
@State(Scope.Benchmark)
@Fork(
        value = 2,
        jvmArgs = {"-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class WarmLookUp {
    /** Where one thread is in the list. */
    @State(Scope.Thread)
    public static class Position {
        int next = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
    }

    @Param("")
    public String file;

    /** A file of hexadecimal addresses. */
    @Param("")
    public String addressList;

    private Symbolizer symbolizer;
    private Binary binary;
    private long[] addresses;

    @Setup
    public void open() throws IOException {
        addresses = Files.readAllLines(Path.of(addressList)).stream()
                .mapToLong(line -> Long.parseUnsignedLong(line.substring(2), 16))
                .toArray();
        symbolizer = Symbolizer.create();
        binary = symbolizer.open(Path.of(file));
        for (long address : addresses) {
            binary.resolve(address);
        }
    }

    @TearDown
    public void close() {
        symbolizer.close();
    }

    @Benchmark
    public Resolution allFrames(Position position) {
        position.next = (position.next + 1) % addresses.length;
        return binary.resolve(addresses[position.next]);
    }
}
