package org.dwarfline.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Text;

/** Reads a perf-PID.map file: a start, a size and a name on each line. */
final class PerfMap {
    private static final long MAX_SIZE = 1 << 30;
    private static final Pattern LINE = Pattern.compile(
            "\\W*(?:0[xX])?(\\p{XDigit}{1,16})\\s+(?:0[xX])?(\\p{XDigit}{1,16})\\s+(\\S.*)", Pattern.DOTALL);

    private PerfMap() {}

    /** In the file's order, since later code takes the place of earlier. */
    static List<Mapping> read(Path file) throws IOException {
        List<Mapping> mappings = new ArrayList<>();
        String text = new String(FileSource.readAll(file, MAX_SIZE), StandardCharsets.UTF_8);
        for (Matcher line :
                text.lines().map(LINE::matcher).filter(Matcher::matches).toList()) {
            AddressRange range = AddressRange.ofSize(Numbers.hex(line.group(1)), Numbers.hex(line.group(2)));
            Text name = Text.of(line.group(3).strip());
            if (Unsigned.less(range.start(), range.end())) {
                mappings.add(Mapping.ofImage(NativeModule.generated(file.toString(), name), range));
            }
        }
        if (mappings.isEmpty() && !text.isBlank()) {
            throw new IOException(file + ": no line has the form START SIZE NAME");
        }
        return mappings;
    }
}
