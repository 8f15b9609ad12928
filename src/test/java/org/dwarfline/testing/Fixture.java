package org.dwarfline.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A binary built from testdata/, once for each run, with its layout as LLVM's tools read it. */
public record Fixture(Path path) {
    /** A symbol or section. */
    public record Span(String name, long start, long size) {
        public long end() {
            return start + size;
        }

        public LongStream addresses() {
            return LongStream.range(start, end());
        }
    }

    public record Section(Span span, long offset) {}

    private static final Map<String, Fixture> BUILT = new ConcurrentHashMap<>();

    public static Fixture ofCase(String name) {
        return ofScript("cases/" + name);
    }

    public static Fixture demo() {
        return ofScript("demo");
    }

    private static Fixture ofScript(String folder) {
        return build(folder, binary -> Tools.run("sh", "testdata/" + folder + "/build.sh", binary.getParent()));
    }

    /** Built by a compiler's command line, which names its sources and no output. */
    public static Fixture compile(String command) {
        return build(command, binary -> Tools.run(command, "-o", binary));
    }

    /** The two C++ units of testdata/mixed. */
    public static Fixture mixed(String compiler) {
        return compile(compiler + " -fno-exceptions testdata/mixed/shapes.cc testdata/mixed/other.cc");
    }

    private static Fixture build(String key, Consumer<Path> builder) {
        return BUILT.computeIfAbsent(key, _ -> {
            try {
                Path folder = Path.of("target/fixtures", key.replaceAll("testdata/|cases/|\\W", "_"));
                Path binary = Files.createDirectories(folder).toAbsolutePath().resolve("binary");
                builder.accept(binary);
                return new Fixture(binary);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Its code symbols, with sizes of 0 for labels. */
    public List<Span> symbols() {
        String listing = Tools.run("llvm-nm --defined-only -P", path) + Tools.run("llvm-nm --defined-only -P -D", path);
        return listing.lines()
                .map(line -> line.split(" ", -1))
                .filter(row -> row.length == 4 && row[1].matches("[tTWi]"))
                .map(row -> new Span(row[0], Long.parseUnsignedLong(row[2], 16), Long.parseUnsignedLong(row[3], 16)))
                .toList();
    }

    /** The symbol of this name, or else the first that contains it. */
    public Span symbol(String name) {
        List<Span> symbols = symbols();
        return symbols.stream()
                .filter(symbol -> symbol.name().equals(name))
                .findFirst()
                .or(() -> symbols.stream()
                        .filter(symbol -> symbol.name().contains(name))
                        .findFirst())
                .orElseThrow(() -> new AssertionError(path + " has no symbol " + name));
    }

    public Section section(String name) {
        String[] row = Tools.run("llvm-readelf -SW", path)
                .lines()
                .filter(line -> line.contains("] " + name + " "))
                .map(line -> line.substring(line.indexOf(']') + 2).split(" +", -1))
                .findFirst()
                .orElseThrow();
        Span span = new Span(name, Long.parseUnsignedLong(row[2], 16), Long.parseLong(row[4], 16));
        return new Section(span, Long.parseLong(row[3], 16));
    }

    /** Every byte of every sized function. */
    public long[] functionAddresses() {
        return symbols().stream().flatMapToLong(Span::addresses).distinct().toArray();
    }

    public String buildId() {
        return Tools.run("llvm-readelf -n", path).replaceFirst("(?s).*Build ID: (\\w+).*", "$1");
    }

    public byte[] bytes() throws IOException {
        return Files.readAllBytes(path);
    }

    public static String asInput(long[] addresses) {
        return Arrays.stream(addresses).mapToObj("0x%x\n"::formatted).collect(Collectors.joining());
    }
}
